"""A lossless BPE tokenizer, at character or byte level, from either engine."""

import json

import numpy as np
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.progress import Progress
from zhcorpus.native.codepoints import CODE_POINTS, Codes
from zhcorpus.settings import TrainSettings
from zhcorpus.tokenizer.bytelevel import BYTE_CHARACTERS
from zhcorpus.tokenizer.training.merges import BOUNDARY, Cells, learn_merges
from zhcorpus.tokenizer.training.pattern import CUT, split_pattern
from zhcorpus.tokenizer.training.split import append_cells, character_classes, pre_token_ends
from zhcorpus.tokenizer.training.text import UTF8_LENGTHS, TrainingText

Merges = list[tuple[str, str]]
_FALLBACK_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]
# A character gets a token of its own if that saves more tokens than the last merge would. The last merge saves about
# this share of the text's characters, divided by the size of the vocabulary.
_LAST_MERGE = 1 / 24
_MOST_CHARACTERS = 0.9  # Characters take at most this share of a small vocabulary, which leaves room for merges.


def train_bpe(text: TrainingText, share: float, settings: TrainSettings, progress: Progress) -> Tokenizer:
    by_byte = settings.level == "byte"
    fixed = [*settings.special_tokens, *([] if by_byte else _FALLBACK_TOKENS)]
    room = settings.vocab_size - len(fixed)
    alphabet = sorted(BYTE_CHARACTERS) if by_byte else _alphabet(text, room, settings.alphabet_size)
    engine = _native_merges if settings.engine == "native" else _tokenizers_merges
    merges = engine(text, share, alphabet, room - len(alphabet), settings, progress)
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


def _alphabet(text: TrainingText, room: int, alphabet_size: int | None) -> list[str]:
    """The characters that get a token of their own. Any other is written as one token for each of its bytes."""
    savings = text.counts * np.maximum(UTF8_LENGTHS - 1, 1)
    if alphabet_size:
        least_saving = 0.0
        limit = min(alphabet_size, room)
    else:
        least_saving = _LAST_MERGE * text.counts.sum() / max(room, 1)
        limit = int(room * _MOST_CHARACTERS)
    candidates = np.flatnonzero(savings > least_saving)
    best_first = candidates[np.argsort(-savings[candidates], kind="stable")]
    return [chr(code) for code in sorted(best_first[:limit])]


def _symbol_table(alphabet: list[str], by_byte: bool) -> Codes:
    """The symbol of each character, or of each byte, numbered from 1. What is not in the alphabet is a BOUNDARY."""
    symbols = np.full(CODE_POINTS, BOUNDARY, np.uint32)
    for symbol, character in enumerate(alphabet, 1):
        code = BYTE_CHARACTERS.index(character) if by_byte else ord(character)
        symbols[code] = symbol
    symbols[ord(CUT)] = BOUNDARY
    return symbols


def _read_cells(
    text: TrainingText, share: float, alphabet: list[str], wanted: int, settings: TrainSettings
) -> tuple[Cells, list[tuple[int, int]]]:
    """The text as `learn_merges` takes it: its cells, and the end and weight of each stretch of them."""
    by_byte = settings.level == "byte"
    symbols = _symbol_table(alphabet, by_byte)
    classes = character_classes(np.flatnonzero(text.counts).astype(np.uint32))
    # The worst case is pre-tokens of two symbols, which take three cells each. Cells that stay unused take no memory.
    capacity = int(1.5 * share * text.size(in_bytes=by_byte))
    fits_16_bits = 1 + len(alphabet) + wanted <= 1 << 16
    cells: Cells = np.zeros(capacity + 2, np.uint16 if fits_16_bits else np.uint32)
    most_cells_per_character = 6 if by_byte else 2
    used = 1  # The first cell is a BOUNDARY.
    stretches = [(used, 1)]
    for source, block in text.sample(share):
        needed = used + most_cells_per_character * len(block) + 2
        cells.resize(max(len(cells), needed), refcheck=False)
        ends = pre_token_ends(block, classes, _digits(settings))
        used = append_cells(block, ends, symbols, by_byte, cells, used)
        _, last_weight = stretches[-1]
        if last_weight == source.times:
            stretches.pop()
        stretches.append((used, source.times))
    return cells[:used], stretches


def _native_merges(
    text: TrainingText, share: float, alphabet: list[str], wanted: int, settings: TrainSettings, progress: Progress
) -> Merges:
    cells, stretches = _read_cells(text, share, alphabet, wanted, settings)
    pairs = learn_merges(
        cells,
        len(alphabet),
        wanted,
        stretches,
        settings.min_frequency,
        lambda done: progress("learn merges", done, wanted, "merges"),
    )
    tokens = ["", *alphabet]
    for left, right in pairs:
        tokens.append(tokens[left] + tokens[right])
    return [(tokens[left], tokens[right]) for left, right in pairs]


def _tokenizers_merges(
    text: TrainingText, share: float, alphabet: list[str], wanted: int, settings: TrainSettings, progress: Progress
) -> Merges:
    steps = [_pre_tokenizer(settings)]
    if settings.level == "char":
        # The trainer would skip a character that is not in the alphabet, and count its two neighbours as a pair.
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
    tokenizer.train_from_iterator(text.pieces(share), trainer)
    return [(left, right) for left, right in json.loads(tokenizer.to_str())["model"]["merges"]]
