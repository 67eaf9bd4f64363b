"""Reading a user's text: a release, or text, JSON Lines and Parquet files of any size, compressed or not."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Literal, TextIO, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from zhcorpus.errors import ZhcorpusError
from zhcorpus.settings import TextOptions

BLOCK = 1 << 20  # characters
Item = TypeVar("Item")
Format = Literal["text", "jsonl", "parquet"]
_FORMATS: dict[str, Format] = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".parquet": "parquet"}


def _open_zstd(file: Path | BinaryIO, mode: str) -> Any:
    if mode == "rb":
        return pa.input_stream(file, compression="zstd")
    return pa.output_stream(file, compression="zstd")


# Each opens a path or a binary file, with the mode "rb" or "wb".
COMPRESSED: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zst": _open_zstd}


def format_of(path: Path) -> Format:
    name = path.with_suffix("") if path.suffix.lower() in COMPRESSED else path
    return _FORMATS.get(name.suffix.lower(), "text")


def as_paths(inputs: Sequence[str | Path] | str | Path) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | Path) else [Path(name) for name in inputs]


def input_files(path: Path, split: str = "train") -> list[Path]:
    """The files that an input names: the file itself, or the shards of one split of a release or corpus folder."""
    if not path.is_dir():
        if not path.exists():
            raise ZhcorpusError(f"{path} is not there.")
        return [path]
    corpus = path / "corpus" if (path / "corpus").is_dir() else path
    if not any(corpus.glob("train-*.parquet")) and not any(corpus.glob("validation-*.parquet")):
        raise ZhcorpusError(f"{path} is a folder, but not a release: name the files in it.")
    return sorted(corpus.glob(f"{split}-*.parquet"))


@contextmanager
def _reading(path: Path, encoding: str = "utf-8") -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise ZhcorpusError(f"{path} is not {encoding} text: name its --encoding, such as gb18030 or big5.") from error
    except (EOFError, OSError, lzma.LZMAError, zlib.error, pa.ArrowException) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise ZhcorpusError(f"{path} is damaged, or not what its name says ({error}).") from error


@contextmanager
def _open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    opener = COMPRESSED.get(path.suffix.lower(), open)
    with _reading(path, encoding), io.TextIOWrapper(opener(path, "rb"), encoding=codec) as file:
        yield file


def text_blocks(path: Path, encoding: str) -> Iterator[str]:
    """A text file in large pieces that end with a line, or else with a sentence or a word."""
    with _open_text(path, encoding) as file:
        rest = ""
        for block in iter(partial(file.read, BLOCK), ""):
            end = _last_break(block)
            yield rest + block[:end]
            rest = block[end:]
        if rest:
            yield rest


def _last_break(block: str) -> int:
    for separator in ("\n", "。", " "):
        at = block.rfind(separator)
        if at >= 0:
            return at + 1
    return len(block)


def json_lines(path: Path, encoding: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each record with a description of its place, such as "Line 3 of a.jsonl", for error messages."""
    for place, line in placed_lines(path, encoding):
        yield place, json_record(line, place)


def placed_lines(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    """The lines that are not blank, each after a description of its place."""
    with _open_text(path, encoding) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield f"Line {number} of {path}", line


def json_record(line: str, place: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise ZhcorpusError(f"{place} is not a JSON object, and JSON Lines has one on each line.")
    return record


def parquet_batches(path: Path, columns: Sequence[str], everything: bool = False) -> Iterator[pa.RecordBatch]:
    with _reading(path), pq.ParquetFile(path) as file:
        names = file.schema_arrow.names
        wanted = list(dict.fromkeys(column if column in names else column.partition(".")[0] for column in columns))
        missing = [column for column in wanted if column not in names]
        if missing:
            raise _no_column(str(path), missing[0], names)
        yield from file.iter_batches(256, columns=None if everything else wanted, use_threads=False)


def _no_column(place: str, column: str, present: Iterable[str]) -> ZhcorpusError:
    return ZhcorpusError(f"{place} has no column {column!r}, only {[*present]}: name the right one with its option.")


def text_at(record: dict[str, Any], column: str, place: str) -> str | None:
    """A dot leads into a nested column, as in `translation.en`."""
    value: Any = record
    for key in [column] if column in record else column.split("."):
        if value is not None and (not isinstance(value, dict) or key not in value):
            raise _no_column(place, column, value if isinstance(value, dict) else record)
        value = value and value[key]
    if value is not None and not isinstance(value, str):
        raise ZhcorpusError(f"{place} holds {type(value).__name__} in column {column!r}, where text is expected.")
    return value


def rows(path: Path, columns: Sequence[str], encoding: str) -> Iterator[list[str]]:
    """The texts of each record; a null is empty. In a text file, a record is a line that is not blank."""
    match format_of(path):
        case "jsonl":
            records = json_lines(path, encoding)
        case "parquet":
            records = ((str(path), row) for batch in parquet_batches(path, columns) for row in batch.to_pylist())
        case "text":
            if len(columns) > 1:
                raise ZhcorpusError(f"{path} is plain text, which has no columns: use JSON Lines or Parquet.")
            with _open_text(path, encoding) as file:
                yield from ([line.rstrip("\n")] for line in file if line.strip())
            return
    for place, record in records:
        yield [text_at(record, column, place) or "" for column in columns]


def documents(paths: Iterable[Path], options: TextOptions) -> Iterator[str]:
    return (text for path in paths for (text,) in rows(path, [options.text_column], options.encoding) if text)


def batched(items: Iterable[Item], size_of: Callable[[Any], int] = len) -> Iterator[list[Item]]:
    """Lists of about a block of characters each."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item) + 1
        if size >= BLOCK:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def read_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Produce the next item in another thread while the caller works on the one before."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item
