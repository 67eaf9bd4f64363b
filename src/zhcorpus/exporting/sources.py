"""Where the articles of an export come from: the shards of a release, or those that `extract` has just cleaned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from zhcorpus.corpus.schema import published_schema
from zhcorpus.corpus.select import chosen_articles, read_chosen
from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.finding import find_splits, release_at
from zhcorpus.io import texts
from zhcorpus.io.progress import Progress, counting
from zhcorpus.settings import TextOptions


@dataclass(frozen=True)
class StoredCorpus:
    path: Path  # of the release
    train: Sequence[Path]
    validation: Sequence[Path]
    wiki: str | None = None  # A copy of the shards alone tells neither of these.
    variant: str | None = None

    @property
    def shard_count(self) -> int:
        return len(self.train)

    def columns(self) -> pa.Schema:
        first = [*self.train, *self.validation][0]
        columns = texts.parquet_schema(first)
        if "text" not in columns.names:
            raise ZhcorpusError(f"{self.path} is not a release folder: {first.name} has no column `text`.")
        return columns

    def batches(self, split: str, columns: Sequence[str], progress: Progress) -> Iterator[pa.RecordBatch]:
        shards = {"all": [*self.train, *self.validation], "train": self.train, "validation": self.validation}[split]
        advance = counting(progress, "write", len(shards), "shards")
        for shard in shards:
            for batch in texts.parquet_batches(shard, columns):
                _check_utf8(batch, shard)
                yield batch
            advance(1)


def _check_utf8(batch: pa.RecordBatch, shard: Path) -> None:
    try:
        batch.validate(full=True)
    except pa.ArrowInvalid as error:
        raise ZhcorpusError(f"{shard} is damaged: it holds text that is not UTF-8, as Parquet's must be.") from error


@dataclass(frozen=True)
class ChosenCorpus:
    """The articles that a release would have, in its order, read from the shards of the convert step."""

    path: Path  # of the dump
    clean: Sequence[Path]
    chosen: Path  # This file has the ids of the articles that stay.
    wiki: str
    variant: str

    @property
    def shard_count(self) -> int:
        return len(self.clean)

    def columns(self) -> pa.Schema:
        stored = pq.read_schema(self.clean[0])
        return pa.schema(map(stored.field, published_schema(stored).names))

    def batches(self, split: str, columns: Sequence[str], progress: Progress) -> Iterator[pa.RecordBatch]:
        """Read each shard once. The validation split, one article in 200, waits in memory until the end."""
        advance = counting(progress, "write", len(self.clean), "shards")
        chosen = read_chosen(self.chosen)
        waiting: list[pa.RecordBatch] = []
        for shard in self.clean:
            for its_split, articles in chosen_articles(shard, chosen, list(dict.fromkeys(["id", *columns]))):
                batches = articles.select(columns).to_batches(texts.BATCH_ROWS) if split in ("all", its_split) else []
                if its_split == "train":
                    yield from batches
                else:
                    waiting += batches
            advance(1)
        yield from waiting


Corpus = StoredCorpus | ChosenCorpus


def open_corpus(release: Path) -> StoredCorpus:
    """Open a release, or a copy of its shards alone."""
    found = find_splits(release, TextOptions())
    if found is None or not (found.train or found.validation):
        raise ZhcorpusError(f"{release} is not a release folder.")
    if whole := release_at(release):
        manifest = whole.manifest
        return StoredCorpus(release, found.train, found.validation, manifest.wiki, manifest.settings.variant)
    return StoredCorpus(release, found.train, found.validation)
