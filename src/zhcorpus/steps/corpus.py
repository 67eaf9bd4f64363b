"""The steps that make a corpus. Each takes the records of earlier steps, fills the folder `out`, and returns a record.

The flow runs them as Prefect tasks. `zhcorpus extract` and `open_dump` call them as they are.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path

from zhcorpus.corpus.choose import CHOSEN, Filters, choose_articles
from zhcorpus.corpus.convert import CLEAN, ConvertOptions, convert_shard
from zhcorpus.corpus.index import LIBRARY, extract_and_index, make_library
from zhcorpus.corpus.select import select_shard
from zhcorpus.corpus.sketch import SKETCHES, sketch_shard
from zhcorpus.dump.read.extract import ARTICLES, TITLES
from zhcorpus.dump.sql.facts import join_facts
from zhcorpus.dump.sql.rows import read_table
from zhcorpus.settings import Settings
from zhcorpus.steps.dump_shards import DumpShard, TableFile
from zhcorpus.steps.outputs import (
    ChosenArticles,
    CleanShard,
    GatheredValues,
    JoinedFacts,
    JoinedLibrary,
    RawShard,
    SelectedShard,
    SketchedShard,
    TableRows,
)
from zhcorpus.wikidata.values import VALUES
from zhcorpus.wikitext.namespaces import CATEGORY, PREFIXES


@dataclass(frozen=True)
class LibraryOptions:
    wiki: str
    namespaces: dict[str, int]
    rules: Sequence[Path] = ()  # the user's files
    is_partial: bool = False  # whether only the start of the dump was read


def filters_of(settings: Settings) -> Filters:
    return Filters(**settings.model_dump(include={field.name for field in fields(Filters)}))


def extract(shard: DumpShard, out: Path, with_articles: bool = True) -> RawShard:
    return RawShard.build(out, partial(extract_and_index, shard.range, with_articles=with_articles), shard.label)


def library(raw: Sequence[RawShard], options: LibraryOptions, out: Path) -> JoinedLibrary:
    parts = [shard.folder for shard in raw]
    step = partial(make_library, parts, options.wiki, options.namespaces, options.rules, options.is_partial)
    return JoinedLibrary.build(out, step)


def table(file: TableFile, out: Path) -> TableRows:
    return TableRows.build(out, partial(read_table, file.path, file.dump_has_date))


def facts(
    raw: Sequence[RawShard], tables: Sequence[TableRows], namespaces: Mapping[str, int], out: Path
) -> JoinedFacts:
    for rows in tables:
        rows.counts.check_age(newest_edit=max(shard.counts.newest for shard in raw))
    files = [rows.folder / name for rows in tables for name in rows.checksums]
    prefixes = {name.lower() for name, number in {**PREFIXES, **namespaces}.items() if number == CATEGORY}
    return JoinedFacts.build(out, partial(join_facts, files, [shard.folder / TITLES for shard in raw], prefixes))


def convert(
    raw: RawShard,
    library: JoinedLibrary,
    facts: JoinedFacts | None,
    options: ConvertOptions,
    out: Path,
    values: GatheredValues | None = None,
) -> CleanShard:
    inputs = raw.folder / ARTICLES, library.folder / LIBRARY, facts.folder if facts else None
    values_file = values.folder / VALUES if values else None
    return CleanShard.build(out, partial(convert_shard, *inputs, values_file, options), raw.label)


def sketch(clean: CleanShard, out: Path) -> SketchedShard:
    return SketchedShard.build(out, partial(sketch_shard, clean.folder / CLEAN), clean.label)


def choose(
    clean: Sequence[CleanShard], sketched: Sequence[SketchedShard], filters: Filters, out: Path
) -> ChosenArticles:
    articles, sketches = [shard.folder / CLEAN for shard in clean], [shard.folder / SKETCHES for shard in sketched]
    return ChosenArticles.build(out, partial(choose_articles, articles, sketches, filters))


def select(clean: CleanShard, chosen: ChosenArticles, out: Path) -> SelectedShard:
    return SelectedShard.build(out, partial(select_shard, clean.folder / CLEAN, chosen.folder / CHOSEN), clean.label)
