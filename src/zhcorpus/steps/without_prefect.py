"""The steps of the flow from a dump to its corpus, on a plain pool of processes. Nothing is cached or retried."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import pyarrow.parquet as pq

from zhcorpus.corpus.choose import CHOSEN
from zhcorpus.corpus.convert import CLEAN, ConvertOptions
from zhcorpus.dump.local import header_of
from zhcorpus.dump.source import Source
from zhcorpus.io.progress import Progress, counting
from zhcorpus.release.manifest import Gaps
from zhcorpus.settings import Settings
from zhcorpus.steps import corpus as steps
from zhcorpus.steps.counts import count_gaps, refuse_many_failures
from zhcorpus.steps.dump_shards import local_tables, shards_of_local_dump

_Output = TypeVar("_Output")


@dataclass(frozen=True)
class CleanCorpus:
    clean: list[Path]  # the shards of the convert step
    chosen: Path  # the ids of the articles that stay
    articles: int
    gaps: Gaps


def make_corpus(
    source: Source, settings: Settings, with_links: bool, work: Path, pool: Executor, progress: Progress
) -> CleanCorpus:
    """Make the corpus of a local dump in the folder `work`. Its shards are not written again as splits."""

    def for_each(step: Callable[..., _Output], shards: Sequence[object], *shared: object) -> list[_Output]:
        advance = counting(progress, step.__name__, len(shards), "shards")
        folder = work / step.__name__
        futures = [pool.submit(step, shard, *shared, folder / str(number)) for number, shard in enumerate(shards)]
        for future in as_completed(futures):
            future.result()
            advance(1)
        return [future.result() for future in futures]

    header = header_of(Path(source.files[0].location))
    tables = [pool.submit(steps.table, file, work / "table" / file.checksum) for file in local_tables(source)]
    raw = for_each(steps.extract, shards_of_local_dump(source))
    library = steps.library(raw, steps.LibraryOptions(source.wiki, header.namespaces, settings.rules), work / "library")
    rows = [table.result() for table in tables]
    facts = steps.facts(raw, rows, header.namespaces, work / "facts") if rows else None
    options = ConvertOptions(settings.variant, settings.format, header.article_url, with_links)
    clean = for_each(steps.convert, raw, library, facts, options)
    sketched = for_each(steps.sketch, clean) if settings.max_similar else []
    chosen = steps.choose(clean, sketched, steps.filters_of(settings), work / "choose")
    articles = pq.read_metadata(chosen.folder / CHOSEN).num_rows
    gaps = count_gaps(raw, library, clean, facts)
    refuse_many_failures(gaps, articles, chosen)
    return CleanCorpus([shard.folder / CLEAN for shard in clean], chosen.folder / CHOSEN, articles, gaps)
