"""The index step: the templates, conversion rules and titles of all shards go into one file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from zhcorpus.dump.library_page import LibraryPage
from zhcorpus.dump.read.extract import TEMPLATES, TITLES
from zhcorpus.io.parquet import rows
from zhcorpus.script.tables import read_user_rules
from zhcorpus.wikitext.library.store import write_library

LIBRARY = "library.sqlite"


def index_dump(
    shards: Sequence[Path], wiki: str, namespaces: Mapping[str, int], out: Path, rules: Sequence[Path] = ()
) -> dict[str, Any]:
    """`shards` are the folders that extract has written, and `rules` are the user's files."""
    pages = (LibraryPage(*row) for shard in shards for row in rows(shard / TEMPLATES))
    titles = (title for shard in shards for (title,) in rows(shard / TITLES, ["title"]))
    redirects = ((title, target) for shard in shards for title, target in rows(shard / TITLES) if target)
    skipped = write_library(out / LIBRARY, pages, namespaces, titles, redirects, wiki, read_user_rules(rules))
    return {"skipped_rules": skipped}
