"""Training a tokenizer of either model, and saving it."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from tokenizers import AddedToken

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.finding import as_paths, open_inputs
from zhcorpus.io.progress import Progress, no_progress
from zhcorpus.settings import CHATML, TrainSettings
from zhcorpus.tokenizer.folder import TokenizerBundle, tokenizer_destination
from zhcorpus.tokenizer.training.bpe import check_special_tokens, train_bpe
from zhcorpus.tokenizer.training.memory import share_that_fits
from zhcorpus.tokenizer.training.text import TrainingText, WeightedInput, weights_of
from zhcorpus.tokenizer.training.wordpiece import train_wordpiece


def train(
    inputs: Sequence[str | Path],
    *,
    out: str | Path,
    settings: TrainSettings | None = None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """Train on releases, files or folders. Return the number of `entries`, and the `train_share` that was used."""
    settings, paths = settings or TrainSettings(), as_paths(inputs)
    options = transformers_options(settings)
    tokenizer_destination(out, options, is_wordpiece=settings.model == "wordpiece").check()
    weights = weights_of(paths, settings)
    with open_inputs(paths, settings) as found:
        sources = [
            WeightedInput(source.train, source.options, weight, drop_repeats=not settings.keep_repeats)
            for source, weight in zip(found, weights, strict=True)
        ]
        bundle, summary = train_inputs(sources, settings, options, progress)
    if not summary["input_bytes"]:
        raise ZhcorpusError(f"There is no text to train on in {', '.join(map(str, paths))}.")
    bundle.save_result(out)
    return summary


def transformers_options(settings: TrainSettings) -> dict[str, Any]:
    """The options for `tokenizer_config.json`. This also checks what can be checked before any text is read."""
    if settings.model == "bpe":
        check_special_tokens(settings)
    options: dict[str, Any] = {}
    if settings.model == "wordpiece":
        options["model_input_names"] = ["input_ids", "token_type_ids", "attention_mask"]
    if settings.chat_template:
        options["chat_template"] = _chat_template(settings.chat_template)
    return options


def _chat_template(path: Path) -> str:
    if path == CHATML and not path.is_file():
        return (files(__package__) / "chatml.jinja").read_text("utf-8")
    try:
        template = path.read_text("utf-8-sig")
        list(jinja2.Environment().lex(template))
    except (UnicodeError, jinja2.TemplateSyntaxError) as error:
        raise ZhcorpusError(f"{path} is not a Jinja template in UTF-8 ({error}).") from error
    if not template.strip():
        raise ZhcorpusError(f"The chat template {path} is empty.")
    return template


def train_inputs(
    inputs: Sequence[WeightedInput], settings: TrainSettings, options: dict[str, Any], progress: Progress
) -> tuple[TokenizerBundle, dict[str, Any]]:
    training_text = TrainingText(inputs, settings.markers, progress)
    share = share_that_fits(training_text, settings)
    train_model = train_bpe if settings.model == "bpe" else train_wordpiece
    tokenizer = train_model(training_text, share, settings, progress)
    tokenizer.add_special_tokens(settings.special_tokens)
    added = [token for token in settings.added_token if token not in settings.special_tokens]
    tokenizer.add_tokens([AddedToken(token, normalized=False) for token in added])
    summary = {
        "entries": tokenizer.get_vocab_size(),
        "entries_wanted": settings.vocab_size,
        "train_share": share,
        "input_bytes": sum(size for _, size in training_text.sizes),
    }
    return TokenizerBundle(tokenizer, settings.roles, options), summary
