"""The records and texts of a file in any format."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from zhcorpus.inputs.csv_files import CsvFile
from zhcorpus.inputs.doc_files import DOC_COLUMNS, read_docs, with_entities_read
from zhcorpus.inputs.formats import input_format
from zhcorpus.inputs.json_files import read_json
from zhcorpus.inputs.shapes import columns_with_text, texts_of
from zhcorpus.io import texts
from zhcorpus.settings import TextOptions


def records(path: Path, columns: Sequence[str], encoding: str) -> Iterator[tuple[str, Any]]:
    """Yield each record after a description of its place. A record with no columns is a `str`."""
    match input_format(path, encoding):
        case "jsonl":
            yield from ((place, with_entities_read(record)) for place, record in read_json(path, encoding))
        case "doc":
            yield from read_docs(path, encoding)
        case "parquet":
            names = columns_with_text(str(path), columns, texts.parquet_schema(path).names)
            batches = texts.read_ahead(texts.parquet_batches(path, names))
            rows = (row for batch in batches for row in texts.parquet_records(batch, path))
            for number, row in enumerate(rows, 1):
                yield f"Row {number} of {path}", row
        case "csv":
            table = CsvFile(path, encoding)
            table.text_columns(columns)
            yield from ((place, dict(zip(table.header, cells, strict=False))) for place, cells in table.rows() if cells)
        case "document":
            with texts.open_text(path, encoding, keep_line_ends=True) as file:
                yield str(path), file.read()
        case "text":
            place = str(path)
            with texts.open_text(path, encoding) as file:
                yield from ((place, line.rstrip("\n")) for line in file if line.strip())


def column_names(path: Path, encoding: str) -> list[str] | None:
    """Return a file's columns, or None for JSON, where each record has its own. Plain text counts as `text`."""
    match input_format(path, encoding):
        case "jsonl":
            return None
        case "parquet":
            return list(texts.parquet_schema(path).names)
        case "csv":
            return CsvFile(path, encoding).header
        case "doc":
            return list(DOC_COLUMNS)
        case _:
            return ["text"]


def documents(paths: Iterable[Path], options: TextOptions, between: str = "\n") -> Iterator[str]:
    """Yield the text of each record. Several texts, such as the turns of a chat, have `between` between them."""
    columns = options.columns
    for path in paths:
        for place, record in records(path, columns, options.encoding):
            if document := between.join(texts_of(record, columns, place)):
                yield document
