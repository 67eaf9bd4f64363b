"""The steps that make the corpus and its tokenizer, as tasks. Each fills one folder in `work/`."""

from functools import partial

from zhcorpus.corpus.choose import Filters
from zhcorpus.corpus.convert import ConvertOptions
from zhcorpus.steps import corpus as steps
from zhcorpus.steps.corpus import LibraryOptions
from zhcorpus.steps.dump_shards import DumpShard, TableFile
from zhcorpus.steps.outputs import (
    ChosenArticles,
    CleanShard,
    GatheredValues,
    JoinedFacts,
    JoinedLibrary,
    RawShard,
    SavedTokenizer,
    SelectedShard,
    SketchedShard,
    TableRows,
    corpus_files,
)
from zhcorpus.steps.tokenizing import TokenizerOrder, write_tokenizer
from zhcorpus.tasks.caching import output_folder
from zhcorpus.tasks.reporting import RunProgress
from zhcorpus.tasks.retries import retried_task


@retried_task("extract {shard.label}")
def extract(shard: DumpShard) -> RawShard:
    return steps.extract(shard, output_folder())


@retried_task("library")
def library(raw: list[RawShard], options: LibraryOptions) -> JoinedLibrary:
    return steps.library(raw, options, output_folder())


@retried_task("table {file.path.name}")
def table(file: TableFile) -> TableRows:
    return steps.table(file, output_folder())


@retried_task("facts")
def facts(raw: list[RawShard], tables: list[TableRows], namespaces: dict[str, int]) -> JoinedFacts:
    return steps.facts(raw, tables, namespaces, output_folder())


@retried_task("convert {raw.label}")
def convert(
    raw: RawShard,
    library: JoinedLibrary,
    facts: JoinedFacts | None,
    values: GatheredValues | None,
    options: ConvertOptions,
) -> CleanShard:
    return steps.convert(raw, library, facts, options, output_folder(), values)


@retried_task("sketch {clean.label}")
def sketch(clean: CleanShard) -> SketchedShard:
    return steps.sketch(clean, output_folder())


@retried_task("choose")
def choose(clean: list[CleanShard], sketched: list[SketchedShard], filters: Filters) -> ChosenArticles:
    return steps.choose(clean, sketched, filters, output_folder())


@retried_task("select {clean.label}")
def select(clean: CleanShard, chosen: ChosenArticles) -> SelectedShard:
    return steps.select(clean, chosen, output_folder())


@retried_task("tokenizer")
def tokenizer(selected: list[SelectedShard], order: TokenizerOrder) -> SavedTokenizer:
    step = partial(write_tokenizer, order.settings, corpus_files(selected), RunProgress())
    return SavedTokenizer.build(output_folder(), step)
