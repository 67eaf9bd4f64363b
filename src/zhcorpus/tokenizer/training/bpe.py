"""A lossless BPE tokenizer, at character or byte level, from either engine."""

import json

import numpy as np
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.progress import Progress
from zhcorpus.native.codepoints import CODE_POINTS
from zhcorpus.settings import TrainSettings
from zhcorpus.tokenizer.bytelevel import BYTE_CHARACTERS
from zhcorpus.tokenizer.training.merges import BOUNDARY, Cells, learn_merges
from zhcorpus.tokenizer.training.pattern import CUT, split_pattern
from zhcorpus.tokenizer.training.split import append_cells, character_classes, pre_token_ends
from zhcorpus.tokenizer.training.text import UTF8_LENGTHS, TrainingText

Merges = list[tuple[str, str]]
_FALLBACK_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]
# A character earns an entry if it saves more tokens than the last merge would, which is about this share of
# the characters for each entry of the vocabulary. It must leave some room for merges in a tiny one.
_LAST_MERGE, _MOST_CHARACTERS = 1 / 24, 0.9


def train_bpe(training_text: TrainingText, share: float, settings: TrainSettings, progress: Progress) -> Tokenizer:
    by_byte = settings.level == "byte"
    fixed = [*settings.special_tokens, *([] if by_byte else _FALLBACK_TOKENS)]
    room = settings.vocab_size - len(fixed)
    alphabet = sorted(BYTE_CHARACTERS) if by_byte else _alphabet(training_text, room, settings.alphabet_size)
    engine = _native if settings.engine == "native" else _tokenizers
    merges = engine(training_text, share, alphabet, room - len(alphabet), settings, progress)
    progress("learn merges", len(merges), len(merges), "merges")
    tokens = dict.fromkeys([*fixed, *alphabet, *map("".join, merges)])
    tokenizer = Tokenizer(models.BPE({token: i for i, token in enumerate(tokens)}, merges, byte_fallback=not by_byte))
    tokenizer.pre_tokenizer, tokenizer.decoder = _pre_tokenizer(settings), _decoder(settings)
    return tokenizer


def check_special_tokens(settings: TrainSettings) -> None:
    for token in settings.special_tokens:
        if _decoder(settings).decode([token]) != token or (settings.level == "byte" and token in BYTE_CHARACTERS):
            raise ZhcorpusError(
                f"At {settings.level} level {token!r} is how a byte is written, so it cannot be special."
            )


def _decoder(settings: TrainSettings) -> decoders.Decoder:
    if settings.level == "byte":
        return decoders.ByteLevel()
    return decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()])


def _digits(settings: TrainSettings) -> int:
    return 1 if settings.single_digits else 3


def _pre_tokenizer(settings: TrainSettings) -> pre_tokenizers.PreTokenizer:
    split = pre_tokenizers.Split(Regex(split_pattern(_digits(settings))), "isolated")
    if settings.level == "char":
        return split
    return pre_tokenizers.Sequence([split, pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)])


def _alphabet(training_text: TrainingText, room: int, most: int | None) -> list[str]:
    savings = training_text.counts * np.maximum(UTF8_LENGTHS - 1, 1)
    worthwhile = np.flatnonzero(savings > _LAST_MERGE * training_text.counts.sum() / max(room, 1))
    candidates = np.flatnonzero(savings) if most else worthwhile
    best = candidates[np.argsort(-savings[candidates], kind="stable")]
    return [chr(code) for code in sorted(best[: min(most, room) if most else int(room * _MOST_CHARACTERS)])]


def _native(
    training_text: TrainingText,
    share: float,
    alphabet: list[str],
    wanted: int,
    settings: TrainSettings,
    progress: Progress,
) -> Merges:
    by_byte = settings.level == "byte"
    tokens = ["", *alphabet]
    symbols = np.full(CODE_POINTS, BOUNDARY, np.uint32)
    symbols[[BYTE_CHARACTERS.index(c) if by_byte else ord(c) for c in alphabet]] = range(1, len(tokens))
    symbols[ord(CUT)] = BOUNDARY
    classes = character_classes(np.flatnonzero(training_text.counts).astype(np.uint32))
    # A pre-token of two symbols takes three cells. Cells that stay unused take no memory.
    capacity = int(1.5 * share * training_text.size(in_bytes=by_byte))
    cells: Cells = np.zeros(capacity + 2, np.uint16 if len(tokens) + wanted <= 1 << 16 else np.uint32)
    n = 1
    stretches = [(n, 1)]
    for source, text in training_text.kept(share):
        cells.resize(max(len(cells), n + (6 if by_byte else 2) * len(text) + 2), refcheck=False)
        n = append_cells(text, pre_token_ends(text, classes, _digits(settings)), symbols, by_byte, cells, n)
        if stretches[-1][1] == source.times:
            stretches.pop()
        stretches.append((n, source.times))
    pairs = learn_merges(
        cells[:n],
        len(alphabet),
        wanted,
        stretches,
        settings.min_frequency,
        lambda done: progress("learn merges", done, wanted, "merges"),
    )
    for left, right in pairs:
        tokens.append(tokens[left] + tokens[right])
    return [(tokens[left], tokens[right]) for left, right in pairs]


def _tokenizers(
    training_text: TrainingText,
    share: float,
    alphabet: list[str],
    wanted: int,
    settings: TrainSettings,
    progress: Progress,
) -> Merges:
    steps = [_pre_tokenizer(settings)]
    if settings.level == "char":  # left to itself, the trainer would skip a rare character and join its neighbours
        known = "".join(f"\\x{{{ord(c):x}}}" for c in [CUT, *alphabet])
        steps.append(pre_tokenizers.Split(Regex(f"[^{known}]"), "removed"))
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps)
    trainer = trainers.BpeTrainer(
        vocab_size=len(alphabet) + wanted,
        min_frequency=settings.min_frequency,
        initial_alphabet=alphabet,
        show_progress=False,
    )
    progress("learn merges", 0, wanted, "merges")
    tokenizer.train_from_iterator(training_text.pieces(share), trainer)
    return [(left, right) for left, right in json.loads(tokenizer.to_str())["model"]["merges"]]
