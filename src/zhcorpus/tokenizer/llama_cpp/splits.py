"""Which of llama.cpp's ways to cut text is a tokenizer's own.

A GGUF file cannot hold a pattern. It can only name one of the splits that are built into llama.cpp.
"""

import random
from collections.abc import Iterator

from tokenizers import Regex, Tokenizer, pre_tokenizers

from zhcorpus.tokenizer.training.pattern import split_pattern

SPACE = "▁"  # SentencePiece writes a space as this sign.
_PARTS = (*" \n\r\t\u3000aB中文，。）'1٣!-😀\u0301", "  ", "'s", "'LL", "2024", "word")


def _samples() -> list[str]:
    chance = random.Random(0)
    return ["".join(chance.choices(_PARTS, k=8)) for _ in range(2000)]


def _known_splits() -> Iterator[tuple[str, list[pre_tokenizers.PreTokenizer]]]:
    as_gpt2 = pre_tokenizers.ByteLevel(add_prefix_space=False)
    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    yield "dbrx", [pre_tokenizers.Split(Regex(split_pattern(3, "gpt4")), "isolated"), as_bytes]
    yield "qwen2", [pre_tokenizers.Split(Regex(split_pattern(1, "gpt4")), "isolated"), as_bytes]
    yield "gpt-2", [as_gpt2]
    yield "smollm", [pre_tokenizers.Digits(individual_digits=True), as_gpt2]


def name_of_split(tokenizer: Tokenizer) -> str | None:
    """llama.cpp's name for a byte-level tokenizer's split. A split has many spellings, so results are compared."""
    if tokenizer.pre_tokenizer is None:
        return None
    samples = _samples()
    own = [tokenizer.pre_tokenizer.pre_tokenize_str(sample) for sample in samples]
    for name, steps in _known_splits():
        if own == list(map(pre_tokenizers.Sequence(steps).pre_tokenize_str, samples)):
            return name
    return None


def pieces(tokenizer: Tokenizer, text: str) -> list[str]:
    """What the tokenizer's merges get to see of a text."""
    if tokenizer.normalizer:
        text = tokenizer.normalizer.normalize_str(text)
    if tokenizer.pre_tokenizer is None:
        return [text]
    return [piece for piece, _ in tokenizer.pre_tokenizer.pre_tokenize_str(text)]


def sentencepiece_prefix(tokenizer: Tokenizer) -> str | None:
    """What the tokenizer puts before a text, if like SentencePiece it cuts nowhere and only rewrites spaces."""
    samples = [f"a{sample}" for sample in _samples()]
    for prefix in (SPACE, ""):
        if all(pieces(tokenizer, sample) == [prefix + sample.replace(" ", SPACE)] for sample in samples):
            return prefix
    return None
