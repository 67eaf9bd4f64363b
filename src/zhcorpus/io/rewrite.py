"""Streaming a file of any format into another, with its text converted."""

import json
import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io import texts
from zhcorpus.io.outputs import format_for, output_file, text_stream
from zhcorpus.settings import TextOptions

_FORMAT_NAMES = {"text": "plain text", "jsonl": "JSON Lines (.jsonl)", "parquet": "Parquet (.parquet)"}
_ROW_GROUP_BYTES = 32_000_000
_BEFORE_KEY = re.compile(r'\s*[{,]\s*(?=")')
_DECODER = json.JSONDecoder()


def convert_file(source: Path, out: Path, convert: Callable[[str], str], options: TextOptions) -> None:
    """The output has the input's format. Other columns are copied as they are."""
    kind = texts.format_of(source)
    if texts.input_files(source) != [source]:
        raise ZhcorpusError(f"{source} is a folder: name one file.")
    if format_for(out, None, default=kind, keeps_structure=True) != kind:
        raise ZhcorpusError(f"{source} is {_FORMAT_NAMES[kind]}, so {out} must be too.")
    with output_file(out) as file:
        if kind == "parquet":
            _convert_parquet(source, file, convert, options.text_column)
            return
        with text_stream(file, out) as stream:
            if kind == "text":
                stream.writelines(map(convert, texts.text_blocks(source, options.encoding)))
                return
            for place, line in texts.placed_lines(source, options.encoding):
                stream.write(_convert_line(line.strip(), options.text_column, place, convert) + "\n")


def _convert_line(line: str, column: str, place: str, convert: Callable[[str], str]) -> str:
    """Only the text is written anew. Python would write other values differently, such as 1e400 as Infinity."""
    record = texts.json_record(line, place)
    text = texts.text_at(record, column, place)
    if not text:
        return line
    start, end = 0, len(line)
    for key in [column] if column in record else column.split("."):
        start, end = _value_spans(line, start)[key]
    return line[:start] + json.dumps(convert(text), ensure_ascii=False) + line[end:]


def _value_spans(line: str, at: int) -> dict[str, tuple[int, int]]:
    """Where each value lies in the well-formed JSON object that starts at `at`."""
    spans = {}
    while before_key := _BEFORE_KEY.match(line, at):
        key, at = _DECODER.raw_decode(line, before_key.end())
        start = line.index(":", at) + 1
        while line[start].isspace():
            start += 1
        at = _DECODER.raw_decode(line, start)[1]
        spans[key] = start, at
    return spans


def _convert_record(record: dict[str, Any], column: str, place: str, convert: Callable[[str], str]) -> None:
    if text := texts.text_at(record, column, place):
        *parents, key = [column] if column in record else column.split(".")
        for parent in parents:
            record = record[parent]
        record[key] = convert(text)


def _convert_parquet(source: Path, out: BinaryIO, convert: Callable[[str], str], column: str) -> None:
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
