"""A short hash of each page's title, the same in any script and case. Millions of them are searched in a moment."""

import zlib
from functools import cache
from pathlib import Path

import pyarrow as pa

from zhcorpus.io.parquet import WORK_LEVEL, open_writer, rows
from zhcorpus.script.folding import simplified_characters

TITLE_KEYS = "title_keys.parquet"
_SCHEMA = pa.schema({"key": pa.uint32()})  # The rows are in the order of the titles.


@cache
def _to_simplified() -> dict[int, str]:
    return str.maketrans(simplified_characters())


def in_any_script(text: str) -> str:
    """Return one spelling for all that differ only in script or case. It is compared, and never shown."""
    return text.translate(_to_simplified()).lower()


def title_key(title: str) -> int:
    """Other titles may have the same key, so a page that is found by it must be checked."""
    return zlib.crc32(in_any_script(title).encode(errors="replace"))


def write_title_keys(titles: Path, out: Path) -> None:
    keys = [title_key(title) for (title,) in rows(titles, ["title"])]
    with open_writer(out / TITLE_KEYS, _SCHEMA, WORK_LEVEL) as writer:
        writer.write_table(pa.table([keys], schema=_SCHEMA))
