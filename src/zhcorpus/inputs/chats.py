"""A chat of any kind in `shapes`, as the messages that a chat template takes."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.shapes import Keys, chat_fields, column_keys, named_fields, not_text, value_at

Message = dict[str, Any]
_SHAREGPT_ROLES = {
    "human": "user",
    "observation": "tool",
    "function_response": "tool",
    **dict.fromkeys(("gpt", "chatgpt", "bing", "bard", "model", "bot", "function_call"), "assistant"),
}


class Chat(NamedTuple):
    place: str
    messages: list[Message]
    tools: list[Any] | None


def is_chat(record: Any, columns: Sequence[str]) -> bool:
    """Whether the text that would be read of this record is turns, and not plain columns."""
    named = [value_at(record, keys) for keys in named_fields(record, columns)]
    if not named:
        return bool(chat_fields(record))
    return any(isinstance(value, list) and value and isinstance(value[0], dict) for value in named)


def chat_in(record: Any, columns: Sequence[str], place: str) -> Chat:
    """Read a record as a chat. Of columns with plain text, the last is the answer, and the others are the question."""
    fields = named_fields(record, columns)
    answer = column_keys(record, columns[-1])
    is_one_plain_text = bool(fields) and len(columns) == 1 and not is_chat(record, columns)
    if is_one_plain_text and columns[0] != "text":
        raise ZhcorpusError(
            f"{place} has no turns in column {columns[0]!r}. Give --text-column twice for a question and its answer."
        )
    if is_one_plain_text or not fields:
        fields, answer = chat_fields(record), ("output",)
    if not fields:
        raise ZhcorpusError(
            f"{place} is not a chat: it has no `messages`, no `conversations`, and no `instruction` with `output`. "
            "Give --text-column twice for a question and its answer, or choose another --form."
        )
    messages: list[Message] = []
    question: list[str] = []
    for keys in fields:
        value = value_at(record, keys)
        if isinstance(value, list):
            messages += _message_of(question) + _messages(value, keys, place)
            question = []
        elif not isinstance(value, str):
            raise not_text(keys, place)
        elif keys == ("system",):
            messages += _message_of([value], "system")
        elif keys == answer:
            messages += _message_of(question) + _message_of([value], "assistant")
            question = []
        else:
            question.append(value)
    return Chat(place, messages + _message_of(question), _tools(record, place))


def _message_of(parts: list[str], role: str = "user") -> list[Message]:
    """Return a list with one message of these parts, or an empty list if they are empty."""
    content = "\n".join(filter(None, parts))
    return [{"role": role, "content": content}] if content else []


def _messages(turns: list[Any], keys: Keys, place: str) -> list[Message]:
    messages = []
    for turn in turns:
        if isinstance(turn, list) and len(turn) == 2:  # Alpaca's history is pairs of a question and its answer.
            messages.append(_message({"role": "user", "content": turn[0]}, keys, place))
            messages.append(_message({"role": "assistant", "content": turn[1]}, keys, place))
        else:
            messages.append(_message(turn, keys, place))
    return messages


def _message(turn: Any, keys: Keys, place: str) -> Message:
    """Turn a turn into a message. Keys such as `tool_calls` are handed on, but not the nulls that Parquet fills in."""
    if not isinstance(turn, dict):
        raise not_text(keys, place)
    message = {key: value for key, value in turn.items() if value is not None}
    role = message.pop("role", None) or message.pop("from", None)
    if not isinstance(role, str):
        raise ZhcorpusError(f"{place} has a turn that does not say who speaks, in `role` or `from`.")
    content = message.pop("content", None) or message.pop("value", "")
    if isinstance(content, list):
        content = "".join(_text_of_part(part, place) for part in content)
    if not isinstance(content, str):
        raise not_text(keys, place)
    return {"role": _SHAREGPT_ROLES.get(role.lower(), role.lower()), "content": content, **message}


def _text_of_part(part: Any, place: str) -> str:
    text = part.get("text") if isinstance(part, dict) else part
    if not isinstance(text, str):
        raise ZhcorpusError(f"{place} has a turn with a part that is not text, such as an image.")
    return text


def _tools(record: Any, place: str) -> list[Any] | None:
    """Return a record's list of tools, which ShareGPT files keep as a text in JSON."""
    tools = record.get("tools") if isinstance(record, dict) else None
    if not tools:
        return None
    try:
        tools = json.loads(tools) if isinstance(tools, str) else tools
    except ValueError:
        tools = None
    if not isinstance(tools, list) or not all(isinstance(tool, dict) for tool in tools):
        raise ZhcorpusError(f"{place} has `tools` that are not a list of JSON objects.")
    return tools or None
