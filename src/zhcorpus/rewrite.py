"""Streaming text from one file into another: `zhcorpus convert` and `zhcorpus export`."""

import datetime
import json
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from zhcorpus import texts
from zhcorpus.errors import ZhcorpusError
from zhcorpus.files import replacing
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


def export(release: Path, out: Path, splits: list[str]) -> int:
    """Write text with a blank line after each article, or JSON Lines with every column. Return the article count."""
    kind = texts.format_of(out)
    if kind == "parquet":
        raise ZhcorpusError(f"A release is Parquet already: name {out} .txt or .jsonl.")
    if not release.is_dir():
        raise ZhcorpusError(f"{release} is not a release folder.")
    shards, count = [shard for split in splits for shard in texts.input_files(release, split)], 0
    with replacing(out) as temporary, texts.create_text(temporary, out) as file:
        for batch in (b for shard in shards for b in texts.parquet_batches(shard, ["text"], kind == "jsonl")):
            count += batch.num_rows
            for row in batch.to_pylist():
                if kind == "text":
                    file.write(row["text"] + "\n\n")
                else:
                    file.write(json.dumps(row, ensure_ascii=False, default=_timestamp) + "\n")
    return count


def _timestamp(moment: datetime.datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"
