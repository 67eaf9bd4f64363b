"""One invented chat in each shape that data sets have."""

import json

SYSTEM, QUESTION, ANSWER, FOLLOW_UP, SECOND_ANSWER = "請簡短", "霧溪在哪裡？", "在東邊。", "遠嗎？", "不遠。"
TEXTS = [SYSTEM, QUESTION, ANSWER, FOLLOW_UP, SECOND_ANSWER]
ROLES = ["system", "user", "assistant", "user", "assistant"]
MESSAGES = [{"role": role, "content": text} for role, text in zip(ROLES, TEXTS, strict=True)]
SHAPES = {
    "messages": {"id": "書", "messages": MESSAGES},
    "messages in parts": {
        "messages": [
            {"role": turn["role"], "content": [{"type": "text", "text": turn["content"]}]} for turn in MESSAGES
        ]
    },
    "conversations with roles": {"conversations": MESSAGES},
    "sharegpt": {
        "system": SYSTEM,
        "conversations": [
            {"from": who, "value": text} for who, text in zip(["human", "gpt"] * 2, TEXTS[1:], strict=True)
        ],
    },
    "alpaca": {
        "instruction": FOLLOW_UP,
        "input": "",
        "output": SECOND_ANSWER,
        "system": SYSTEM,
        "history": [[QUESTION, ANSWER]],
    },
}


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
