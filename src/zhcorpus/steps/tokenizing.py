"""The train step: a release's tokenizer, trained or carried, and measured on text that it has not seen."""

import dataclasses
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from zhcorpus.inputs.finding import Input, find_input, with_columns_checked
from zhcorpus.inputs.reading import documents
from zhcorpus.io.progress import Progress
from zhcorpus.settings import Settings, TextOptions
from zhcorpus.steps.cache import StepOutput, Summary
from zhcorpus.steps.plan import Plan
from zhcorpus.tokenizer.folder import load
from zhcorpus.tokenizer.measure import codec_of, measure
from zhcorpus.tokenizer.training.text import WeightedInput, weights_of
from zhcorpus.tokenizer.training.trainer import train_inputs, transformers_options

WIKI = Path("wiki")  # how --weight names the corpus itself
_MEASURED_TRAIN_ARTICLES = 200  # A corpus with no validation split is measured on this many train articles.


def tokenizer_key(plan: Plan, selected: Sequence[StepOutput]) -> object:
    """A carried tokenizer's name is in the key as well as its checksum, because the summary repeats the name."""
    return plan.values_used, plan.settings.tokenizer, plan.training_inputs, [shard.checksums for shard in selected]


def write_tokenizer(settings: Settings, selected: Sequence[StepOutput], progress: Progress, out: Path) -> Summary:
    """The summary has the fields of `manifest.TokenizerRecord`."""
    summary: Summary
    if settings.tokenizer:
        bundle = load(settings.tokenizer)
        summary = {"entries": bundle.tokenizer.get_vocab_size(), "carried_from": settings.tokenizer}
    else:
        inputs = _weighted_inputs(settings, selected)
        bundle, summary = train_inputs(inputs, settings, transformers_options(settings), progress)
    bundle.save(out)

    if any(shard.summary["sizes"].get("validation") for shard in selected):
        split, limit = "validation", None
    else:
        split, limit = "train", _MEASURED_TRAIN_ARTICLES
    articles = islice(documents(_files(selected, split), TextOptions()), limit)
    figures = dataclasses.asdict(measure(codec_of(bundle), articles).figures())
    del figures["megabytes_per_second"]  # A release holds nothing that differs from run to run.
    return summary | {"checksum": bundle.checksum, "measured_on": split, "figures": figures}


def _weighted_inputs(settings: Settings, selected: Sequence[StepOutput]) -> list[WeightedInput]:
    wiki_weight, *weights = weights_of([WIKI, *settings.extra_text], settings)
    wiki = WeightedInput(_files(selected, "train"), TextOptions(), wiki_weight, drop_repeats=not settings.keep_repeats)
    inputs = [wiki]
    for source, weight in zip(extra_inputs(settings), weights, strict=True):
        inputs.append(WeightedInput(source.train, source.options, weight, drop_repeats=False))
    return inputs


def extra_inputs(settings: Settings) -> list[Input]:
    return with_columns_checked([find_input(path, settings) for path in settings.extra_text], settings)


def _files(selected: Sequence[StepOutput], split: str) -> list[Path]:
    return [shard.folder / f"{split}.parquet" for shard in selected]
