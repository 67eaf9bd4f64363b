"""docs/chat-model.md, followed as a reader would: each block is run as it is printed."""

import json
import os
import re
import sys
from pathlib import Path

import pytest
from support.chats import write_lines
from support.commands import environment, run
from support.llama import llama_server, needs_llama_cpp
from transformers import AutoTokenizer

MANUAL = (Path(__file__).parents[2] / "docs/chat-model.md").read_text("utf-8")
QUESTION, ANSWER = "嗨，雾溪在哪儿？", "嗯，在岚山东边哦。"


@pytest.mark.slow
@needs_llama_cpp
def test_the_manual_leads_from_the_sample_to_a_model_that_answers_in_llama_cpp(tmp_path):
    pytest.importorskip("torch")
    turns = [{"from": "human", "value": QUESTION}, {"from": "gpt", "value": ANSWER}]
    write_lines(tmp_path / "chats.jsonl", [{"conversations": turns}] * 4)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = environment(PATH=path, HF_DATASETS_CACHE=str(tmp_path / "cache"))
    programs = {"sh": ["bash", "-e", "-c"], "python": [sys.executable, "-c"]}
    blocks = re.findall(r"```(sh|python)\n(.*?)```", MANUAL, re.S)
    *_, losses, ids = [
        run(code, command=programs[kind], env=env, cwd=tmp_path).stdout.splitlines() for kind, code in blocks
    ]

    assert float(losses[-1]) < float(losses[0]) / 5
    tokenizer = AutoTokenizer.from_pretrained(tmp_path / "chat-tokenizer")
    assert json.loads(ids[-1]) == tokenizer.encode(f"<|im_start|>user\n{QUESTION}<|im_end|>")
    with llama_server(tmp_path / "my-model.gguf") as post:
        reply = post(
            "v1/chat/completions", messages=[{"role": "user", "content": QUESTION}], temperature=0, max_tokens=30
        )
    assert (reply["choices"][0]["message"]["content"], reply["choices"][0]["finish_reason"]) == (ANSWER, "stop")
