"""What was added, changed and removed between two releases."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing

import pyarrow as pa

from zhcorpus.exporting.records import Record, Records

CHANGE = pa.field("change", pa.string())
# A new revision that leaves these as they were is no change.
_COMPARED = ("title", "url", "text")


def changes(old: Records, new: Records) -> Iterator[Record]:
    """The new records that differ, in order, and then the removed ones, which have nothing but their ids."""
    unchanged = _unchanged_articles(old, new)
    before = old.of(article for article in old.articles() if article["id"] not in unchanged)
    after = new.of(article for article in new.articles() if article["id"] not in unchanged)
    # With no name, this database lies in a temporary file. A new version of zhcorpus can change every article.
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE old (id PRIMARY KEY, article INTEGER, digest INTEGER)")
        rows = ((record[old.id_column], record["id"], _digest(record, "headings")) for record in before)
        database.executemany("INSERT INTO old VALUES (?, ?, ?)", rows)
        for record in after:
            key = (record[new.id_column],)
            known = database.execute("SELECT digest FROM old WHERE id = ?", key).fetchone()
            if known is None:
                yield record | {CHANGE.name: "added"}
                continue
            database.execute("DELETE FROM old WHERE id = ?", key)
            if known[0] != _digest(record, "headings"):
                yield record | {CHANGE.name: "changed"}
        for record_id, article in database.execute("SELECT id, article FROM old ORDER BY rowid"):
            yield {new.id_column: record_id, "id": article, CHANGE.name: "removed"}


def _unchanged_articles(old: Records, new: Records) -> set[int]:
    """Most articles are the same from month to month, and need not be cut into pieces."""
    columns = ["id", *_COMPARED, "sections"] if new.cutter else ["id", *_COMPARED]
    digests = {article["id"]: _digest(article, "sections") for article in old.articles(columns)}
    articles = new.articles(columns)
    return {article["id"] for article in articles if digests.get(article["id"]) == _digest(article, "sections")}


def _digest(record: Record, outline_column: str) -> int:
    content = "\0".join([*(record[name] for name in _COMPARED), repr(record.get(outline_column))])
    return int.from_bytes(hashlib.blake2b(content.encode(), digest_size=8).digest(), signed=True)
