"""Continuing the BPE of a byte-level tokenizer on Chinese text."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io import texts
from zhcorpus.io.progress import Progress, no_progress
from zhcorpus.settings import TextOptions
from zhcorpus.tokenizer.bytelevel import is_byte_level, token_bytes
from zhcorpus.tokenizer.folder import TokenizerBundle, check_destination, load
from zhcorpus.tokenizer.tools.checkpoint import load_model, save_with_new_rows
from zhcorpus.tokenizer.training.merges import BOUNDARY, Cells, learn_merges
from zhcorpus.tokenizer.training.text import TrainingText, WeightedInput

_SAMPLE_BYTES = 100_000_000  # A larger sample takes longer to encode, and gives nearly the same tokens.
_SPARE = 1.2  # More merges are learnt than are wanted, because some give a token that the base has already.
# The first byte of a Han character, kana or full-width sign. A new token's left part must hold one,
# so no new merge can apply in text without them.
_STARTS_CJK = re.compile(rb"[\xe3-\xe9\xef]")


def extend(
    name: str | Path,
    inputs: Sequence[str | Path],
    *,
    new_tokens: int,
    out: str | Path,
    checkpoint: str | Path | None = None,
    text_column: str = "text",
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> int:
    """Add up to `new_tokens` merges after the tokenizer's own, and return how many the text gave.

    With `checkpoint`, that model is saved beside the tokenizer. Each new row is the mean of the pieces it replaces.
    """
    if new_tokens < 1:
        raise ZhcorpusError("--new-tokens must be at least 1.")
    check_destination(Path(out))
    options = TextOptions(text_column=text_column, encoding=encoding)
    sources = [WeightedInput(texts.input_files(path), options) for path in texts.as_paths(inputs)]
    base = load(name)
    if not (isinstance(base.tokenizer.model, models.BPE) and is_byte_level(base.tokenizer)):
        raise ZhcorpusError(f"{name} is not a byte-level BPE tokenizer, and only those can be extended.")
    model = load_model(checkpoint, base.size) if checkpoint else None
    merges = _further_merges(base, TrainingText(sources, list(base.special_tokens), progress), new_tokens, progress)
    if not merges:
        raise ZhcorpusError("The text has no Chinese that repeats, so there is nothing to learn.")

    layout = json.loads(base.tokenizer.to_str())
    ids = {left + right: number for number, (left, right) in enumerate(merges, base.size)}
    layout["model"]["vocab"] = base.tokenizer.get_vocab() | ids  # An added token keeps its id only if it is in here.
    layout["model"]["merges"] += merges
    extended = replace(base, tokenizer=Tokenizer.from_str(json.dumps(layout)))
    if model:
        old_pieces = {
            number: [piece.id for piece in base.tokenizer.model.tokenize(token)] for token, number in ids.items()
        }
        save_with_new_rows(model, extended.size, old_pieces, Path(out))
    extended.save(Path(out))
    return len(merges)


def _further_merges(
    base: TokenizerBundle, training_text: TrainingText, wanted: int, progress: Progress
) -> list[tuple[str, str]]:
    tokens = ["", *(base.tokenizer.id_to_token(number) or "" for number in range(base.size))]
    content = token_bytes(base.tokenizer)
    cells, asked = _segmented(base, training_text), int(wanted * _SPARE) + 100
    pairs = learn_merges(
        cells,
        base.size,
        asked,
        [(len(cells), 1)],
        2,
        lambda done: progress("learn merges", done * wanted // asked, wanted, "merges"),
        never_left=[symbol for symbol, token in enumerate(tokens) if not _STARTS_CJK.search(content(token))],
    )
    known, merges = set(tokens), []
    for left, right in pairs:
        token = tokens[left] + tokens[right]
        is_new = bool(tokens[left] and tokens[right]) and token not in known
        tokens.append(token if is_new else "")
        if is_new:
            known.add(token)
            merges.append((tokens[left], tokens[right]))
    return merges[:wanted]


def _segmented(base: TokenizerBundle, training_text: TrainingText) -> Cells:
    """The text as the base tokenizer cuts it: each id plus one, and a boundary after each pre-token."""
    share = min(_SAMPLE_BYTES / max(training_text.size(in_bytes=True), 1), 1)
    parts = [np.full(1, BOUNDARY, np.uint32)]
    for batch in texts.batched(filter(None, training_text.pieces(share))):
        encodings = base.tokenizer.encode_batch(batch, add_special_tokens=False)
        ids = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.uint32) + 1
        words = [np.diff(np.array(encoding.word_ids), append=-1) for encoding in encodings]
        parts.append(np.insert(ids, np.flatnonzero(np.concatenate(words)) + 1, BOUNDARY))
    return np.concatenate(parts)
