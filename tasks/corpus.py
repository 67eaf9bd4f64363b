"""The tasks that make the corpus and its tokenizer. Each fills one folder in `work/`, and returns a record of it."""

from functools import partial
from pathlib import Path

from zhcorpus.corpus.choose import CHOSEN, Filters, choose_articles
from zhcorpus.corpus.convert import CLEAN, convert_shard
from zhcorpus.corpus.index import LIBRARY, extract_and_index, make_library
from zhcorpus.corpus.select import select_shard
from zhcorpus.corpus.sketch import SKETCHES, sketch_shard
from zhcorpus.dump.read.extract import ARTICLES
from zhcorpus.steps.dump_shards import DumpShard
from zhcorpus.steps.outputs import (
    ChosenArticles,
    CleanShard,
    JoinedLibrary,
    RawShard,
    SavedTokenizer,
    SelectedShard,
    SketchedShard,
    corpus_files,
)
from zhcorpus.steps.tokenizing import TokenizerOrder, write_tokenizer
from zhcorpus.tasks.caching import output_folder
from zhcorpus.tasks.reporting import RunProgress
from zhcorpus.tasks.retries import retried_task


@retried_task("extract {shard.label}")
def extract(shard: DumpShard) -> RawShard:
    return RawShard.build(output_folder(), partial(extract_and_index, shard.range), shard.label)


@retried_task("library")
def library(
    raw: list[RawShard], wiki: str, namespaces: dict[str, int], rules: list[Path], is_partial: bool
) -> JoinedLibrary:
    step = partial(make_library, [shard.folder for shard in raw], wiki, namespaces, rules, is_partial)
    return JoinedLibrary.build(output_folder(), step)


@retried_task("convert {raw.label}")
def convert(raw: RawShard, library: JoinedLibrary, variant: str, format: str, article_url: str) -> CleanShard:
    step = partial(convert_shard, raw.folder / ARTICLES, library.folder / LIBRARY, variant, format, article_url)
    return CleanShard.build(output_folder(), step, raw.label)


@retried_task("sketch {clean.label}")
def sketch(clean: CleanShard) -> SketchedShard:
    return SketchedShard.build(output_folder(), partial(sketch_shard, clean.folder / CLEAN), clean.label)


@retried_task("choose")
def choose(clean: list[CleanShard], sketched: list[SketchedShard], filters: Filters) -> ChosenArticles:
    articles, sketches = [shard.folder / CLEAN for shard in clean], [shard.folder / SKETCHES for shard in sketched]
    return ChosenArticles.build(output_folder(), partial(choose_articles, articles, sketches, filters))


@retried_task("select {clean.label}")
def select(clean: CleanShard, chosen: ChosenArticles) -> SelectedShard:
    step = partial(select_shard, clean.folder / CLEAN, chosen.folder / CHOSEN)
    return SelectedShard.build(output_folder(), step, clean.label)


@retried_task("tokenizer")
def tokenizer(selected: list[SelectedShard], order: TokenizerOrder) -> SavedTokenizer:
    step = partial(write_tokenizer, order.settings, corpus_files(selected), RunProgress())
    return SavedTokenizer.build(output_folder(), step)
