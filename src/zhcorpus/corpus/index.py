"""The index and library steps: each shard's templates, conversion rules and titles, and then all in one file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from zhcorpus.dump.library_page import LibraryPage
from zhcorpus.dump.read.extract import TEMPLATES, TITLES
from zhcorpus.io.parquet import rows
from zhcorpus.script.user_rules import read_user_rules
from zhcorpus.wikitext.library.writing import join_parts, write_part

PART, LIBRARY = "part.sqlite", "library.sqlite"


def index_shard(raw: Path, out: Path) -> dict[str, Any]:
    """`raw` is a folder that extract has written."""
    write_part(out / PART, map(LibraryPage._make, rows(raw / TEMPLATES)), rows(raw / TITLES))
    return {}


def make_library(
    shards: Sequence[Path], wiki: str, namespaces: Mapping[str, int], out: Path, rules: Sequence[Path] = ()
) -> dict[str, Any]:
    """`shards` are the folders that index has written, and `rules` are the user's files."""
    parts = [shard / PART for shard in shards]
    return {"skipped_rules": join_parts(out / LIBRARY, parts, wiki, namespaces, read_user_rules(rules))}
