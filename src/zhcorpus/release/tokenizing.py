"""The train step: a release's tokenizer, trained or carried, and measured on text that it has not seen."""

import dataclasses
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from zhcorpus.io import texts
from zhcorpus.io.files import checksum, digest
from zhcorpus.io.progress import Progress
from zhcorpus.release.cache import StepOutput, Summary
from zhcorpus.release.plan import Plan
from zhcorpus.settings import Settings, TextOptions
from zhcorpus.tokenizer.folder import load
from zhcorpus.tokenizer.measure import codec_of, measure
from zhcorpus.tokenizer.training.text import WeightedInput, weights_of
from zhcorpus.tokenizer.training.trainer import train_inputs, transformers_options

_WIKI = Path("wiki")  # how --weight names the corpus itself
_STAND_INS = 200  # train articles to measure on, where there is no validation split


def checksums_of_user_files(settings: Settings) -> tuple[str | None, str]:
    """Checksums of a carried tokenizer, and of the user's files for training. Faults in them show before any work."""
    if not settings.trains:
        return (load(settings.tokenizer).checksum if settings.tokenizer else None), digest()
    weights_of([_WIKI, *settings.extra_text], settings)
    files = [file for path in settings.extra_text for file in texts.input_files(path)]
    for file in files:
        next(texts.documents([file], settings), None)
    return None, digest(transformers_options(settings), [checksum(file) for file in files])


def tokenizer_key(plan: Plan, selected: Sequence[StepOutput]) -> object:
    return plan.settings_digest, plan.training_inputs, [shard.checksums for shard in selected]


def write_tokenizer(settings: Settings, selected: Sequence[StepOutput], progress: Progress, out: Path) -> Summary:
    train, validation = ([shard.folder / f"{split}.parquet" for shard in selected] for split in ("train", "validation"))
    if settings.tokenizer:
        bundle = load(settings.tokenizer)
        summary: Summary = {"entries": bundle.tokenizer.get_vocab_size(), "carried_from": settings.tokenizer}
    else:
        wiki_weight, *weights = weights_of([_WIKI, *settings.extra_text], settings)
        inputs = [WeightedInput(train, TextOptions(), wiki_weight, drop_repeats=not settings.keep_repeats)]
        for path, weight in zip(settings.extra_text, weights, strict=True):
            inputs.append(WeightedInput(texts.input_files(path), settings, weight, drop_repeats=False))
        bundle, summary = train_inputs(inputs, settings, progress)
    bundle.save(out)
    held_out = any(shard.summary["sizes"].get("validation") for shard in selected)
    documents = texts.documents(validation if held_out else train, TextOptions())
    figures = dataclasses.asdict(measure(codec_of(bundle), islice(documents, None if held_out else _STAND_INS)))
    del figures["megabytes_per_second"]  # a release holds nothing that differs from run to run
    return summary | {
        "checksum": bundle.checksum,
        "measured_on": "validation" if held_out else "train",
        "figures": figures,
    }
