"""What was added, changed and removed between two releases."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator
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
    digest = _digester(old, new)
    unchanged = _unchanged_articles(old, new, digest)
    before = old.of(article for article in old.articles() if article["id"] not in unchanged)
    after = new.of(article for article in new.articles() if article["id"] not in unchanged)
    # With no name, this database lies in a temporary file. A new version of zhcorpus can change every article.
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE old (id PRIMARY KEY, article INTEGER, digest INTEGER)")
        rows = ((record[old.id_column], record["id"], digest(record)) for record in before)
        database.executemany("INSERT INTO old VALUES (?, ?, ?)", rows)
        for record in after:
            key = (record[new.id_column],)
            known = database.execute("SELECT digest FROM old WHERE id = ?", key).fetchone()
            if known is None:
                yield record | {CHANGE.name: "added"}
                continue
            database.execute("DELETE FROM old WHERE id = ?", key)
            if known[0] != digest(record):
                yield record | {CHANGE.name: "changed"}
        for record_id, article in database.execute("SELECT id, article FROM old ORDER BY rowid"):
            yield {new.id_column: record_id, "id": article, CHANGE.name: "removed"}


def _unchanged_articles(old: Records, new: Records, digest: Callable[[Record], int]) -> set[int]:
    """Most articles are the same from month to month, and need not be cut into pieces."""
    digests = {article["id"]: digest(article) for article in old.articles()}
    return {article["id"] for article in new.articles() if digests.get(article["id"]) == digest(article)}


def _digester(old: Records, new: Records) -> Callable[[Record], int]:
    """Return a function that hashes a record. What only one of the releases has, such as a new column, is no change."""
    left_out = {*_NOT_COMPARED, "text", *set(old.columns.names).symmetric_difference(new.columns.names)}
    compares_anchors = old.has_anchors == new.has_anchors
    if not compares_anchors:
        left_out.add("section_url")

    def digest(record: Record) -> int:
        fields = {name: record[name] for name in sorted(record) if name not in left_out}
        if "sections" in fields and not compares_anchors:
            fields["sections"] = [section | {"anchor": None} for section in fields["sections"]]
        content = f"{fields!r}\0{record['text']}"  # `repr` is slow on a long text.
        return int.from_bytes(hashlib.blake2b(content.encode(), digest_size=8).digest(), signed=True)

    return digest
