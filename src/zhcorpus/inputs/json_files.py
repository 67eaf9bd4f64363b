"""Reading and writing the records of a JSON file of any size."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import ijson

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io import texts

_ENCODER = json.JSONEncoder(ensure_ascii=False)
_SPANS_LINES = re.compile(r"\s*(?:\[|\{\s*\n)")  # how an array or an indented object starts


@dataclass(frozen=True)
class WrittenNumber:
    """A number as the file spells it. As a float, 1.10 would be written back as 1.1, and 1e400 as Infinity."""

    digits: str


def is_array(path: Path, encoding: str) -> bool:
    return texts.start_of(path, encoding).lstrip().startswith("[")


def read_json(path: Path, encoding: str, exact_numbers: bool = False) -> Iterator[tuple[str, Any]]:
    """Yield each record after its place, such as "Line 3 of a.jsonl". `exact_numbers` is for `json_text`."""
    read = _streamed_records if _SPANS_LINES.match(texts.start_of(path, encoding)) else _line_records
    return read(path, encoding, exact_numbers)


def _line_records(path: Path, encoding: str, exact_numbers: bool) -> Iterator[tuple[str, Any]]:
    decoder = json.JSONDecoder(parse_float=WrittenNumber if exact_numbers else None)
    with texts.open_text(path, encoding) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            place = f"Line {number} of {path}"
            try:
                record = decoder.decode(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise ZhcorpusError(f"{place} is not a JSON object, and JSON Lines has one on each line.")
            yield place, record


def _streamed_records(path: Path, encoding: str, exact_numbers: bool) -> Iterator[tuple[str, Any]]:
    # ijson's backend in C would turn half of a surrogate pair into "?".
    records = ijson.get_backend("python").items(
        ijson.from_iter(block.encode() for block in texts.text_blocks(path, encoding) if block),
        "item" if is_array(path, encoding) else "",
        multiple_values=not is_array(path, encoding),
        use_float=not exact_numbers,
    )
    number = 0
    try:
        for number, record in enumerate(records, 1):
            yield f"Record {number} of {path}", record
    except (ijson.JSONError, json.JSONDecodeError) as error:
        cause = str(error)[:100]
        raise ZhcorpusError(f"{path} is not valid JSON, or is cut short, at record {number + 1} ({cause}).") from None


def json_text(value: Any) -> str:
    """Write a value on one line, as `json.dumps` would if it could keep the digits of a number."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json_text(key)}: {json_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(json_text, value)) + "]"
    if isinstance(value, WrittenNumber):
        return value.digits
    return str(value) if isinstance(value, Decimal) else _ENCODER.encode(value)
