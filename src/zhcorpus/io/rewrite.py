"""Streaming a file of any format into another, with its text converted."""

import json
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io import texts
from zhcorpus.io.files import replacing
from zhcorpus.settings import TextOptions

_FORMAT_NAMES = {"text": "plain text", "jsonl": "JSON Lines (.jsonl)", "parquet": "Parquet (.parquet)"}
_ROW_GROUP_BYTES = 32_000_000


def convert_file(source: Path, out: Path, convert: Callable[[str], str], options: TextOptions) -> None:
    """The output has the input's format. Other columns are copied as they are."""
    kind = texts.format_of(source)
    if texts.input_files(source) != [source]:
        raise ZhcorpusError(f"{source} is a folder: name one file.")
    if texts.format_of(out) != kind:
        raise ZhcorpusError(f"{source} is {_FORMAT_NAMES[kind]}, so {out} must be too.")
    with replacing(out) as temporary:
        if kind == "parquet":
            _convert_parquet(source, temporary, convert, options.text_column)
            return
        with texts.create_text(temporary, out) as file:
            if kind == "text":
                file.writelines(map(convert, texts.text_blocks(source, options.encoding)))
                return
            for place, record in texts.json_lines(source, options.encoding):
                _convert_record(record, options.text_column, place, convert)
                file.write(json.dumps(record, ensure_ascii=False) + "\n")


def _convert_record(record: dict[str, Any], column: str, place: str, convert: Callable[[str], str]) -> None:
    if text := texts.text_at(record, column, place):
        *parents, key = [column] if column in record else column.split(".")
        for parent in parents:
            record = record[parent]
        record[key] = convert(text)


def _convert_parquet(source: Path, out: Path, convert: Callable[[str], str], column: str) -> None:
    batches = texts.parquet_batches(source, [column], everything=True)
    first = next(batches, None)  # which also checks the file
    schema = pq.read_schema(source)
    name = column if column in schema.names else column.partition(".")[0]
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        group: list[pa.RecordBatch] = []
        for batch in chain([first] if first else [], batches):
            records = batch.select([name]).to_pylist()
            for record in records:
                _convert_record(record, column, str(source), convert)
            converted = pa.array([record[name] for record in records], schema.field(name).type)
            group.append(batch.set_column(schema.get_field_index(name), schema.field(name), converted))
            if sum(part.nbytes for part in group) > _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group, schema))
                group = []
        if group:
            writer.write_table(pa.Table.from_batches(group, schema))
