"""The records and texts of a file in any format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from zhcorpus.inputs.json_files import read_json
from zhcorpus.inputs.shapes import CHAT_COLUMNS, chat_fields, no_column, texts_of
from zhcorpus.io import texts
from zhcorpus.settings import TextOptions

_STARTS_AS_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


def format_of_input(path: Path) -> texts.Format:
    """A file whose name tells no format, such as a pipe's copy or `wiki_00`, is known by how it starts."""
    if texts.format_suffix(path):
        return texts.format_of(path)
    start = texts.first_bytes(path)
    if start.startswith(b"PAR1\x15"):
        return "parquet"
    return "jsonl" if _STARTS_AS_JSON.match(start) else "text"


def columns_to_read(path: Path, columns: Sequence[str]) -> list[str]:
    """The columns of a Parquet file that may hold its text."""
    present = texts.parquet_schema(path).names
    named = {*columns, *(column.partition(".")[0] for column in columns)}
    if named.isdisjoint(present) and not chat_fields(dict.fromkeys(present, "")):
        raise no_column(str(path), columns, present)
    return [name for name in present if name in named or name in CHAT_COLUMNS]


def records(path: Path, columns: Sequence[str], encoding: str) -> Iterator[tuple[str, Any]]:
    """Yield each record after a description of its place. In a text file, a record is a line that is not blank."""
    match format_of_input(path):
        case "jsonl":
            for record in read_json(path, encoding):
                yield record.place, record.value
        case "parquet":
            batches = texts.read_ahead(texts.parquet_batches(path, columns_to_read(path, columns)))
            rows = (row for batch in batches for row in texts.parquet_records(batch, path))
            for number, row in enumerate(rows, 1):
                yield f"Row {number} of {path}", row
        case "text":
            place = str(path)
            with texts.open_text(path, encoding) as file:
                yield from ((place, line.rstrip("\n")) for line in file if line.strip())


def documents(paths: Iterable[Path], options: TextOptions, between: str = "\n") -> Iterator[str]:
    """The text of each record. One with several texts, such as the turns of a chat, has `between` between them."""
    columns = options.columns
    for path in paths:
        for place, record in records(path, columns, options.encoding):
            if document := between.join(texts_of(record, columns, place)):
                yield document
