"""What `export` writes of a release: its articles, or their pieces."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyarrow as pa

from zhcorpus.corpus.schema import INFOBOXES
from zhcorpus.errors import ZhcorpusError
from zhcorpus.exporting.bounds import Bound
from zhcorpus.exporting.pieces import Cutter
from zhcorpus.inputs.finding import find_splits, release_at
from zhcorpus.io import texts
from zhcorpus.io.processes import map_lazily
from zhcorpus.io.progress import Progress, counting, no_progress
from zhcorpus.settings import ExportSettings, TextOptions

Record = dict[str, Any]
_quoted = lru_cache(maxsize=1024)(quote)  # The sentences of a section all have its anchor.
_PIECE_SCHEMA = pa.schema(
    {
        "piece_id": pa.string(),
        "id": pa.int64(),
        "title": pa.string(),
        "url": pa.string(),
        "section_url": pa.string(),
        "revision_id": pa.int64(),
        "categories": pa.list_(pa.string()),
        "headings": pa.list_(pa.string()),
        "text": pa.string(),
    }
)


@dataclass(frozen=True)
class Corpus:
    path: Path  # of the release, or of the dump that it was just made from
    train: Sequence[Path]
    validation: Sequence[Path]
    wiki: str | None = None  # A copy of the shards alone tells neither of these.
    variant: str | None = None


@dataclass(frozen=True)
class Records:
    corpus: Corpus
    shards: Sequence[Path]
    columns: pa.Schema
    cutter: Cutter | None  # Without one, a record is a whole article.
    threads: int  # They cut the articles. The tokenizer lets go of Python's lock while it counts.

    @property
    def schema(self) -> pa.Schema:
        return _PIECE_SCHEMA if self.cutter else self.columns

    @property
    def id_column(self) -> str:
        return "piece_id" if self.cutter else "id"

    @property
    def has_anchors(self) -> bool:
        names = self.columns.names
        return "sections" in names and "anchor" in self.columns.field("sections").type.value_type.names

    def require_sections(self) -> None:
        if self.cutter and "sections" not in self.columns.names:
            raise ZhcorpusError(
                f"{self.corpus.path} has no column `sections`, which pieces need. An older zhcorpus made it: run again."
            )

    def articles(self, columns: Sequence[str] | None = None, progress: Progress = no_progress) -> Iterator[Record]:
        """Read the articles with all their columns, or with those of `columns` that the release has."""
        names = [name for name in self.columns.names if columns is None or name in columns]
        advance = counting(progress, "write", len(self.shards), "shards")
        for shard in self.shards:
            for batch in texts.parquet_batches(shard, names):
                yield from texts.parquet_records(batch, shard)
            advance(1)

    def of(self, articles: Iterable[Record]) -> Iterator[Record]:
        """Yield the records of these articles."""
        cutter = self.cutter
        if cutter is None:
            yield from articles
        elif self.threads == 1:
            yield from (piece for article in articles for piece in _pieces(article, cutter))
        else:
            with ThreadPoolExecutor(self.threads) as pool:
                for pieces in map_lazily(pool, lambda one: list(_pieces(one, cutter)), articles, 8 * self.threads):
                    yield from pieces


def size_of_record(record: Record) -> int:
    """Count its characters, with some for its other fields. A removed record has no text."""
    return len(record.get("text", "")) + 20


def open_corpus(release: Path) -> Corpus:
    """Open a release, or a copy of its shards alone."""
    found = find_splits(release, TextOptions())
    if found is None or not (found.train or found.validation):
        raise ZhcorpusError(f"{release} is not a release folder.")
    if whole := release_at(release):
        return Corpus(release, found.train, found.validation, whole.manifest.wiki, whole.manifest.settings.variant)
    return Corpus(release, found.train, found.validation)


def open_records(corpus: Corpus, options: ExportSettings, bound: Bound, workers: int) -> Records:
    every_shard = [*corpus.train, *corpus.validation]
    shards = {"all": every_shard, "train": corpus.train, "validation": corpus.validation}[options.split]
    columns = texts.parquet_schema(every_shard[0])
    if "text" not in columns.names:
        raise ZhcorpusError(f"{corpus.path} is not a release folder: {every_shard[0].name} has no column `text`.")
    is_markdown = INFOBOXES.name in columns.names
    cutter = Cutter(options.unit, bound, is_markdown, options.with_headings, options.join_under or 0)
    return Records(
        corpus, shards, columns, cutter if options.makes_pieces else None, workers if bound.max_tokens else 1
    )


def _pieces(article: Record, cutter: Cutter) -> Iterator[Record]:
    """A piece's id comes from its article and its text, so it outlasts changes to the rest of the article."""
    text = article["text"]
    sections = article.get("sections") or [{"heading": "", "level": 0, "start": 0, "end": len(text)}]
    seen: Counter[str] = Counter()
    for piece in cutter.pieces(text, sections, article["title"]):
        piece_id = f"{article['id']}-{hashlib.blake2b(piece.text.encode(), digest_size=8).hexdigest()}"
        seen[piece_id] += 1
        if seen[piece_id] > 1:
            piece_id += f"-{seen[piece_id]}"
        yield {
            "piece_id": piece_id,
            "id": article["id"],
            "title": article["title"],
            "url": article["url"],
            "section_url": f"{article['url']}#{_quoted(piece.anchor)}" if piece.anchor else article["url"],
            "revision_id": article["revision_id"],
            "categories": article["categories"],
            "headings": piece.headings,
            "text": piece.text,
        }
