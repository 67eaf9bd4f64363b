"""What was added, changed and removed between two releases."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing

import pyarrow as pa

from zhcorpus.corpus.schema import INFOBOXES
from zhcorpus.errors import ZhcorpusError
from zhcorpus.exporting.records import Record, Records

CHANGE = pa.field("change", pa.string())
_NOT_COMPARED = ("revision_id", "timestamp")  # A new revision that changes nothing else is no change.


def check_comparable(old: Records, new: Records) -> None:
    """Refuse releases of different wikis, variants or formats. Nearly all their records would seem to have changed."""
    old_kind, new_kind = _kind_of(old), _kind_of(new)
    for name, was in old_kind.items():
        if new_kind.get(name, was) != was:
            raise ZhcorpusError(
                f"--since needs a release of the same {name}, and {old.corpus.path} is {was} while "
                f"{new.corpus.path} is {new_kind[name]}: `zhcorpus releases list` shows them all."
            )


def _kind_of(records: Records) -> dict[str, str]:
    """Return the wiki, variant and format. A copy of the shards alone tells only its format."""
    format = "markdown" if INFOBOXES.name in records.columns.names else "text"
    kind = {"wiki": records.corpus.wiki, "variant": records.corpus.variant, "format": format}
    return {name: value for name, value in kind.items() if value}


def changes(old: Records, new: Records) -> Iterator[Record]:
    """The new records that differ, in order, and then the removed ones, which have nothing but their ids."""
    unchanged = _unchanged_articles(old, new)
    before = old.of(article for article in old.articles() if article["id"] not in unchanged)
    after = new.of(article for article in new.articles() if article["id"] not in unchanged)
    # With no name, this database lies in a temporary file. A new version of zhcorpus can change every article.
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE old (id PRIMARY KEY, article INTEGER, digest INTEGER)")
        rows = ((record[old.id_column], record["id"], _digest(record)) for record in before)
        database.executemany("INSERT INTO old VALUES (?, ?, ?)", rows)
        for record in after:
            key = (record[new.id_column],)
            known = database.execute("SELECT digest FROM old WHERE id = ?", key).fetchone()
            if known is None:
                yield record | {CHANGE.name: "added"}
                continue
            database.execute("DELETE FROM old WHERE id = ?", key)
            if known[0] != _digest(record):
                yield record | {CHANGE.name: "changed"}
        for record_id, article in database.execute("SELECT id, article FROM old ORDER BY rowid"):
            yield {new.id_column: record_id, "id": article, CHANGE.name: "removed"}


def _unchanged_articles(old: Records, new: Records) -> set[int]:
    """Most articles are the same from month to month, and need not be cut into pieces."""
    digests = {article["id"]: _digest(article) for article in old.articles()}
    return {article["id"] for article in new.articles() if digests.get(article["id"]) == _digest(article)}


def _digest(record: Record) -> int:
    others = [(name, record[name]) for name in sorted(record) if name not in (*_NOT_COMPARED, "text")]
    content = f"{others!r}\0{record['text']}"  # `repr` is slow on a long text.
    return int.from_bytes(hashlib.blake2b(content.encode(), digest_size=8).digest(), signed=True)
