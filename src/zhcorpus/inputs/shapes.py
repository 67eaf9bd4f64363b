"""Where a record keeps its text: in the columns that the user names, or where a known kind of chat does.

- OpenAI and Hugging Face: `{"messages": [{"role": "user", "content": "…"}]}`
- ShareGPT: `{"system": "…", "conversations": [{"from": "human", "value": "…"}]}`
- Alpaca: `{"system": "…", "history": [["…", "…"]], "instruction": "…", "input": "…", "output": "…"}`
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from zhcorpus.errors import ZhcorpusError

Keys = tuple[str | int, ...]  # the way from a record to one of its values
_TURN_COLUMNS = ("messages", "conversations", "conversation")
_ALPACA_COLUMNS = ("history", "instruction", "input", "output")
_CHAT_COLUMNS = ("system", "tools", *_TURN_COLUMNS, *_ALPACA_COLUMNS)
_TEXT_OF_A_TURN = ("reasoning_content", "content", "value", "text")
_KEYS_OF_A_TURN = {"role", "from", "type", *_TEXT_OF_A_TURN}


def value_at(record: Any, keys: Keys) -> Any:
    for key in keys:
        if record is None:
            return None
        record = record[key]
    return record


def column_keys(record: Any, column: str) -> Keys | None:
    """Return the keys that lead to a column, such as `translation.en`, or None if the record lacks it."""
    if not isinstance(record, dict):
        return None
    if column in record:
        return (column,)
    value: Any = record
    for key in column.split("."):
        if value is None:
            break
        if not isinstance(value, dict) or key not in value:
            return None
        value = value[key]
    return tuple(column.split("."))


def named_fields(record: Any, columns: Sequence[str]) -> list[Keys]:
    """Those of the columns that the record has, and that are not null."""
    found = (column_keys(record, column) for column in columns)
    return [keys for keys in found if keys and value_at(record, keys) is not None]


def chat_fields(record: Any) -> list[Keys]:
    """The fields of a chat in the order in which they are spoken, or none if the record is no chat."""
    if isinstance(record, list):
        return [()]
    if not isinstance(record, dict):
        return []
    names = [name for name in _TURN_COLUMNS if record.get(name) is not None][:1]
    if not names and "instruction" in record and "output" in record:
        names = list(_ALPACA_COLUMNS)
    if not names:
        return []
    return [(name,) for name in ("system", *names) if record.get(name) is not None]


def columns_with_text(place: str, columns: Sequence[str], present: Sequence[str]) -> list[str]:
    """Return those of a table's columns that are named or may belong to a chat. Refuse a table that has no text."""
    named = {*columns, *(column.partition(".")[0] for column in columns)}
    if named.isdisjoint(present) and not chat_fields(dict.fromkeys(present, "")):
        raise no_column(place, columns, present)
    return [name for name in present if name in named or name in _CHAT_COLUMNS]


def text_keys(record: Any, columns: Sequence[str], place: str, or_chat: bool = True) -> list[Keys]:
    """Where each text of the record is. A record of an array may also be just a text."""
    if isinstance(record, str):
        return [()]
    fields = named_fields(record, columns)
    if not fields and or_chat:
        fields = chat_fields(record)
    if not fields and not _is_empty(record, columns, or_chat):
        raise no_column(place, columns, _innermost_names(record, columns[0]))
    return [keys for field in fields for keys in _texts_within(value_at(record, field), field, place)]


def texts_of(record: Any, columns: Sequence[str], place: str, or_chat: bool = True) -> list[str]:
    return [value_at(record, keys) for keys in text_keys(record, columns, place, or_chat)]


def _is_empty(record: Any, columns: Sequence[str], or_chat: bool) -> bool:
    """Whether the record is null, or has a place for its text that holds a null."""
    places = [*columns, *_TURN_COLUMNS, "instruction"] if or_chat else columns
    found = (column_keys(record, column) for column in places)
    return record is None or any(keys and value_at(record, keys) is None for keys in found)


def _innermost_names(record: Any, column: str) -> list[str]:
    """List the names to offer for a missing column. For `translation.fr` they are those in `translation`."""
    for key in column.split("."):
        if isinstance(record, dict) and isinstance(record.get(key), dict):
            record = record[key]
    return list(record) if isinstance(record, dict) else []


def _texts_within(value: Any, keys: Keys, place: str) -> Iterator[Keys]:
    if isinstance(value, str):
        if value:
            yield keys
    elif isinstance(value, list):
        for number, item in enumerate(value):
            yield from _texts_within(item, (*keys, number), place)
    elif isinstance(value, dict) and _KEYS_OF_A_TURN & value.keys():
        for key in _TEXT_OF_A_TURN:
            yield from _texts_within(value.get(key), (*keys, key), place)
    elif value is not None:
        raise not_text(keys, place)


def not_text(keys: Keys, place: str) -> ZhcorpusError:
    column = ".".join(map(str, keys))
    return ZhcorpusError(f"{place} holds something other than text in column {column!r}: see --text-column.")


def no_column(place: str, columns: Sequence[str], present: Iterable[str]) -> ZhcorpusError:
    return ZhcorpusError(
        f"{place} has no column {' or '.join(map(repr, columns))}, only {[*present]}: "
        "name the right one with --text-column, which may be repeated, or with --target-column for a target."
    )
