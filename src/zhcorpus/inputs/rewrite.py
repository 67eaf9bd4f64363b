"""Streaming a file of any format into another, or a folder of them into another, with the text converted."""

import csv
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import pyarrow as pa
import pyarrow.parquet as pq

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.csv_files import CsvFile, as_spreadsheet_text
from zhcorpus.inputs.doc_files import doc_text, read_docs
from zhcorpus.inputs.finding import open_inputs, release_at
from zhcorpus.inputs.formats import InputFormat, format_by_name, input_format
from zhcorpus.inputs.json_files import is_array, json_text, read_json
from zhcorpus.inputs.shapes import columns_with_text, text_keys, value_at
from zhcorpus.io import texts
from zhcorpus.io.files import filling_folder
from zhcorpus.io.outputs import STANDARD_OUTPUT, check_outside_releases, output_file, refuse_compressed, text_stream
from zhcorpus.settings import TextOptions

Convert = Callable[[str], str]
_ROW_GROUP_BYTES = 32_000_000
_SECTION_FIELDS = {"heading": str, "start": int, "end": int}


def convert_path(source: Path, out: Path, convert: Convert, options: TextOptions) -> None:
    """Write `source` to `out` in the same format, with its text converted and its other columns as they are."""
    if release_at(source):
        raise ZhcorpusError(f"{source} is a release: run again with another --variant, or export it to a file first.")
    with open_inputs([source], options, with_splits=False) as (found,):
        if not source.is_dir():
            _convert_file(found.train[0], out, convert, options)
            return
        check_outside_releases(out)
        if out == STANDARD_OUTPUT or (out.exists() and (not out.is_dir() or any(out.iterdir()))):
            raise ZhcorpusError(f"{source} is a folder, so {out} must be a new or empty one.")
        with filling_folder(out) as folder:
            for file in found.train:
                _convert_file(file, folder / file.relative_to(source), convert, options)


def _convert_file(source: Path, out: Path, convert: Convert, options: TextOptions) -> None:
    kind = input_format(source, options.encoding)
    _check_name(out, source, kind)
    with output_file(out) as file:
        if kind == "parquet":
            _convert_parquet(source, file, convert, options.columns)
            return
        with text_stream(file, out) as stream:
            if kind == "csv":
                _convert_csv(source, stream, convert, options)
            elif kind == "doc":
                for place, doc in read_docs(source, options.encoding):
                    stream.write(doc_text(_convert_record(doc, ["title", "text"], place, convert)))
            elif kind == "jsonl":
                wants_lines = texts.format_suffix(out) in (".jsonl", ".ndjson")
                _convert_json(source, stream, convert, options, wants_lines)
            else:
                blocks = texts.text_blocks(source, options.encoding, keep_line_ends=kind == "document")
                stream.writelines(map(convert, blocks))


def _check_name(out: Path, source: Path, kind: InputFormat) -> None:
    """Refuse a name for the output that promises another format than the input's."""
    if kind == "parquet":
        refuse_compressed(out)
    own, asked = texts.format_suffix(source), texts.format_suffix(out)
    plain = ("text", "document")
    allowed = {"text": plain, "document": plain, "doc": plain, "jsonl": ("jsonl",)}.get(kind, ())
    if asked not in ("", own) and format_by_name(out) not in allowed:
        suffix = own or (".jsonl" if kind == "jsonl" else ".txt")
        raise ZhcorpusError(f"convert keeps the format of {source}, so {out} must end in {suffix} too.")


def _convert_record(record: Any, columns: Sequence[str], place: str, convert: Convert) -> Any:
    """Convert the texts of a record in place, and return it."""
    if isinstance(record, str):
        return convert(record)
    for keys in set(text_keys(record, columns, place)):
        parent = value_at(record, keys[:-1])
        if keys == ("text",) and _has_sections(record):
            convert_by_sections(record, place, convert)
        else:
            parent[keys[-1]] = convert(parent[keys[-1]])
    return record


def _has_sections(record: dict[str, Any]) -> bool:
    """Whether the record has a column `sections` like that of a release."""
    sections = record.get("sections")
    return isinstance(sections, list) and all(
        isinstance(section, dict) and isinstance(section.get(name), kind)
        for section in sections
        for name, kind in _SECTION_FIELDS.items()
    )


def convert_by_sections(article: dict[str, Any], place: str, convert: Convert) -> None:
    """Convert the text between each two offsets by itself, so that each offset has a known place afterwards."""
    text, sections = article["text"], article["sections"]
    offsets = sorted({0, len(text), *(section[side] for section in sections for side in ("start", "end"))})
    if offsets[0] < 0 or offsets[-1] > len(text):
        raise ZhcorpusError(f"{place} has `sections` that reach beyond its text: export it again, or drop that column.")
    parts, moved = [], {0: 0}
    for start, end in pairwise(offsets):
        parts.append(convert(text[start:end]))
        moved[end] = moved[start] + len(parts[-1])
    article["text"] = "".join(parts)
    for section in sections:
        section.update(heading=convert(section["heading"]), start=moved[section["start"]], end=moved[section["end"]])


def _convert_csv(source: Path, out: TextIO, convert: Convert, options: TextOptions) -> None:
    table = CsvFile(source, options.encoding, keep_line_ends=True)
    positions = {name: table.header.index(name) for name in table.text_columns(options.columns)}
    out.write("\ufeff")  # Without this mark, Excel reads UTF-8 in the system's own encoding.
    writer = csv.writer(out, delimiter=table.separator)
    writer.writerow(table.header)
    for place, cells in table.rows():
        if cells:
            record = {name: cells[position] for name, position in positions.items()}
            _convert_record(record, options.columns, place, lambda text: as_spreadsheet_text(convert(text)))
            for name, position in positions.items():
                cells[position] = record[name]
        writer.writerow(cells)


def _convert_json(source: Path, out: TextIO, convert: Convert, options: TextOptions, wants_lines: bool) -> None:
    """Write a record on each line. An array stays an array, unless the output's name asks for JSON Lines."""
    records = read_json(source, options.encoding, exact_numbers=True)
    lines = (json_text(_convert_record(record, options.columns, place, convert)) for place, record in records)
    if is_array(source, options.encoding) and not wants_lines:
        out.write("[\n" + next(lines, ""))
        out.writelines(",\n" + line for line in lines)
        out.write("\n]\n")
    else:
        out.writelines(line + "\n" for line in lines)


def _convert_parquet(source: Path, out: BinaryIO, convert: Convert, columns: Sequence[str]) -> None:
    schema = texts.parquet_schema(source)
    batches = _converted_batches(source, schema, convert, columns)
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        for group in texts.batched(batches, lambda batch: batch.nbytes, _ROW_GROUP_BYTES):
            writer.write_table(pa.Table.from_batches(group, schema))


def _converted_batches(
    source: Path, schema: pa.Schema, convert: Convert, columns: Sequence[str]
) -> Iterator[pa.RecordBatch]:
    with_text = columns_with_text(str(source), columns, schema.names)
    names = [name for name in schema.names if name in (*with_text, "sections")]
    for batch in texts.parquet_batches(source):
        rows = texts.parquet_records(batch.select(names), source)
        for row in rows:
            _convert_record(row, columns, str(source), convert)
        for name in names:
            converted = pa.array([row[name] for row in rows], schema.field(name).type)
            batch = batch.set_column(schema.get_field_index(name), schema.field(name), converted)
        yield batch
