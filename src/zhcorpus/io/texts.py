"""Reading text and Parquet files of any size, compressed or not, in blocks."""

import bz2
import codecs
import gzip
import io
import lzma
import re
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

BLOCK = 1 << 20  # characters
BATCH_ROWS = 256
Item = TypeVar("Item")
Format = Literal["text", "doc", "jsonl", "parquet"]
FORMATS: dict[str, Format] = {
    ".txt": "text",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
}


def _open_zstd(file: Path | BinaryIO, mode: str) -> Any:
    if mode == "rb":
        return pa.input_stream(file, compression="zstd")
    return pa.output_stream(file, compression="zstd")


# Each opens a path or a binary file, with the mode "rb" or "wb".
COMPRESSED: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zst": _open_zstd}


def format_suffix(path: Path) -> str:
    """The suffix before any that names a compression: `.txt` for `a.TXT.gz`."""
    name = path.with_suffix("") if path.suffix.lower() in COMPRESSED else path
    return name.suffix.lower()


@contextmanager
def _reading(path: Path, encoding: str = "utf-8") -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise ZhcorpusError(
            f"{path} is not {encoding} text. Name the encoding that it was saved in with --encoding: "
            "utf-16 for what Windows calls Unicode, big5 for Big5, or gb18030 for GBK."
        ) from error
    except (EOFError, OSError, lzma.LZMAError, zlib.error, pa.ArrowException) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise ZhcorpusError(f"{path} is damaged, or not what its name says ({error}).") from error


@contextmanager
def open_text(path: Path, encoding: str, keep_line_ends: bool = False) -> Iterator[TextIO]:
    """Open a file that may be compressed. A byte order mark is dropped, and by default each line ends in LF."""
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    opener, newline = COMPRESSED.get(path.suffix.lower(), open), "" if keep_line_ends else None
    with _reading(path, encoding), io.TextIOWrapper(opener(path, "rb"), codec, newline=newline) as file:
        yield file


def start_of(path: Path, encoding: str) -> str:
    with open_text(path, encoding) as file:
        return file.read(4000)


def text_blocks(path: Path, encoding: str, keep_line_ends: bool = False) -> Iterator[str]:
    """Yield a text file in large pieces that end with a line, or else with a sentence or a word."""
    with open_text(path, encoding, keep_line_ends) as file:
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


def parquet_schema(path: Path) -> pa.Schema:
    with _reading(path):
        return pq.read_schema(path)


def parquet_batches(path: Path, columns: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
    with _reading(path), pq.ParquetFile(path) as file:
        yield from file.iter_batches(BATCH_ROWS, columns=columns, use_threads=False)


def parquet_records(batch: pa.RecordBatch, path: Path) -> list[dict[str, Any]]:
    try:
        return list(batch.to_pylist())
    except UnicodeError as error:
        raise ZhcorpusError(
            f"{path} holds text that is not UTF-8, as Parquet's must be: write it anew. --encoding cannot mend this."
        ) from error


def without_surrogates(text: str) -> str:
    """Replace each half of a surrogate pair by U+FFFD. JSON can hold one, as when an emoji was cut."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text


def batched(items: Iterable[Item], size_of: Callable[[Any], int] = len, limit: int = BLOCK) -> Iterator[list[Item]]:
    """Lists of about `limit` characters each."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item) + 1
        if size >= limit:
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
