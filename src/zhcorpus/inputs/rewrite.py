"""Streaming a file of any format into another, or a folder of them into another, with the text converted."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import pyarrow as pa
import pyarrow.parquet as pq

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.finding import Input, data_files, is_pipe, release_at, with_columns_checked
from zhcorpus.inputs.json_files import JsonFile, JsonRecord
from zhcorpus.inputs.reading import columns_to_read, format_of_input
from zhcorpus.inputs.shapes import Keys, text_keys, value_at
from zhcorpus.io import texts
from zhcorpus.io.files import filling_folder
from zhcorpus.io.outputs import STANDARD_OUTPUT, check_outside_releases, format_for, output_file, text_stream
from zhcorpus.settings import TextOptions

Convert = Callable[[str], str]
_FORMAT_NAMES = {"text": "plain text", "jsonl": "JSON (.jsonl or .json)", "parquet": "Parquet (.parquet)"}
_ROW_GROUP_BYTES = 32_000_000
_SIGNS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


def convert_path(source: Path, out: Path, convert: Convert, options: TextOptions) -> None:
    """The output has the input's format. Other columns are copied as they are."""
    if not source.exists():
        raise ZhcorpusError(f"{source} is not there.")
    if release_at(source):
        raise ZhcorpusError(f"{source} is a release: run again with another --variant, or export it to a file first.")
    files = data_files(source) if source.is_dir() else [source]
    if not is_pipe(source):
        with_columns_checked([Input(source, options, files)], options)
    if not source.is_dir():
        _convert_file(source, out, convert, options)
        return
    check_outside_releases(out)
    if out == STANDARD_OUTPUT or (out.exists() and (not out.is_dir() or any(out.iterdir()))):
        raise ZhcorpusError(f"{source} is a folder, so {out} must be a new or empty one.")
    with filling_folder(out) as folder:
        for file in files:
            _convert_file(file, folder / file.relative_to(source), convert, options)


def _convert_file(source: Path, out: Path, convert: Convert, options: TextOptions) -> None:
    named = texts.format_of(source)
    kind = named if is_pipe(source) else format_of_input(source)
    if format_for(out, None, default=kind, keeps_structure=True) not in (kind, named):
        raise ZhcorpusError(f"{source} is {_FORMAT_NAMES[kind]}, so {out} must be too.")
    with output_file(out) as file:
        if kind == "parquet":
            _convert_parquet(source, file, convert, options.columns)
            return
        with text_stream(file, out) as stream:
            if kind == "text":
                stream.writelines(map(convert, texts.text_blocks(source, options.encoding)))
            else:
                wants_lines = texts.format_suffix(out) in (".jsonl", ".ndjson")
                _convert_json(source, stream, convert, options, wants_lines)


def _convert_json(source: Path, out: TextIO, convert: Convert, options: TextOptions, wants_lines: bool) -> None:
    """An array stays an array, unless the output's name asks for JSON Lines."""
    with texts.open_text(source, options.encoding) as file:
        json_file = JsonFile(file, source)
        converted = (_converted(record, options.columns, convert) for record in json_file.records())
        if wants_lines:
            out.writelines(re.sub(r"\n[ \t]*", "", record).strip() + "\n" for record in converted)
        elif json_file.is_array:
            out.write("[" + next(converted, ""))
            out.writelines("," + record for record in converted)
            out.write("\n]\n")
        else:
            out.writelines(record + "\n" for record in converted)


def _converted(record: JsonRecord, columns: Sequence[str], convert: Convert) -> str:
    """Only the texts are written anew. Python would write other values differently, such as 1e400 as Infinity."""
    wanted = text_keys(record.value, columns, record.place)
    spans = _spans(record.source, wanted)
    parts, done = [], 0
    for keys in sorted(set(wanted), key=spans.__getitem__):
        start, end = spans[keys]
        parts += [record.source[done:start], json.dumps(convert(value_at(record.value, keys)), ensure_ascii=False)]
        done = end
    return "".join(parts) + record.source[done:]


def _spans(source: str, wanted: Sequence[Keys]) -> dict[Keys, tuple[int, int]]:
    """Where the wanted values, and those beside them, start and end in a record's well-formed JSON."""
    spans: dict[Keys, tuple[int, int]] = {(): (_after_signs(source, 0), len(source))}
    parents = {keys[:depth] for keys in wanted for depth in range(len(keys))}
    for parent in sorted(parents, key=len):
        opening, _ = spans[parent]
        at, number = _after_signs(source, opening + 1), 0
        while source[at] not in "]}":
            key: str | int = number
            if source[opening] == "{":
                key, at = _DECODER.raw_decode(source, at)
            start = _after_signs(source, at)
            _, end = _DECODER.raw_decode(source, start)
            spans[(*parent, key)] = start, end
            at, number = _after_signs(source, end), number + 1
    return spans


def _after_signs(source: str, at: int) -> int:
    signs = _SIGNS.match(source, at)
    return signs.end() if signs else at


def _convert_parquet(source: Path, out: BinaryIO, convert: Convert, columns: Sequence[str]) -> None:
    schema, names = texts.parquet_schema(source), columns_to_read(source, columns)
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        group: list[pa.RecordBatch] = []
        for batch in texts.parquet_batches(source):
            records = texts.parquet_records(batch.select(names), source)
            for record in records:
                _convert_in_place(record, text_keys(record, columns, str(source)), convert)
            for name in names:
                converted = pa.array([record[name] for record in records], schema.field(name).type)
                batch = batch.set_column(schema.get_field_index(name), schema.field(name), converted)
            group.append(batch)
            if sum(part.nbytes for part in group) > _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group, schema))
                group = []
        if group:
            writer.write_table(pa.Table.from_batches(group, schema))


def _convert_in_place(record: dict[str, Any], wanted: Sequence[Keys], convert: Convert) -> None:
    for keys in set(wanted):
        parent = value_at(record, keys[:-1])
        parent[keys[-1]] = convert(parent[keys[-1]])
