"""The tokens that BPE starts from: frequent characters, or bytes, and with either perhaps all common characters."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from zhcorpus.script.data import jieba_dictionary
from zhcorpus.settings import TrainSettings
from zhcorpus.tokenizer.bytelevel import BYTE_CHARACTERS, spell
from zhcorpus.tokenizer.training.text import UTF8_LENGTHS, TrainingText

Merges = list[tuple[str, str]]
# A character gets a token of its own if that saves more tokens than the last merge would. The last merge saves about
# this share of the text's characters, divided by the size of the vocabulary.
_LAST_MERGE = 1 / 24
MOST_CHARACTERS = 0.9  # Characters take at most this share of a small vocabulary, which leaves room for merges.
_TAGS_OF_SPEECH = ("e", "y")  # jieba's tags for interjections and modal particles


@dataclass(frozen=True)
class Alphabet:
    tokens: list[str]  # in the order of their ids
    by_byte: bool
    merges: Merges  # At byte level these make the common characters. They rank before every merge that is learnt.

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens, 1)}

    def symbols_of(self, character: str) -> list[int]:
        """The tokens that a character starts as, numbered from 1. There are none if it falls back to byte tokens."""
        numbers = self._numbers
        if not self.by_byte:
            return [numbers[character]] if character in numbers else []
        first, *others = list(spell(character.encode()))
        while others and first + others[0] in numbers:
            first += others.pop(0)
        return [numbers[token] for token in (first, *others)]


def choose_alphabet(text: TrainingText, room: int, settings: TrainSettings) -> Alphabet:
    """Choose the tokens that BPE starts from. `room` is the number of entries for them and the merges together."""
    common = common_characters()[: settings.vocab_size // 2] if settings.common_characters else []
    if settings.level == "byte":
        merges = _merges_that_make(common)[: room - 256]
        return Alphabet([*sorted(BYTE_CHARACTERS), *map("".join, merges)], True, merges)
    if settings.alphabet_size:
        limit = min(settings.alphabet_size, room)
        frequent = characters_by_saving(text, 0)
    else:
        limit = int(room * MOST_CHARACTERS)
        frequent = frequent_characters(text, room)
    chosen = list(dict.fromkeys([*common, *frequent]))[:limit]
    return Alphabet(sorted(chosen), False, [])


def frequent_characters(text: TrainingText, entries: int) -> list[str]:
    """Those that are worth a token of their own among this many entries, the best first."""
    return characters_by_saving(text, _LAST_MERGE * text.counts.sum() / max(entries, 1))


def characters_by_saving(text: TrainingText, least_saving: float) -> list[str]:
    """List characters by how many tokens a token of their own would save.

    Without a token of its own, a character is written as one token for each of its bytes.
    """
    savings = text.counts * np.maximum(UTF8_LENGTHS - 1, 1)
    candidates = np.flatnonzero(savings > least_saving)
    return [chr(code) for code in candidates[np.argsort(-savings[candidates], kind="stable")]]


def common_characters() -> list[str]:
    """The 6,763 Han characters of GB 2312: first the interjections and particles, and then the others by frequency.

    Both come from jieba's dictionary, because Wikipedia seldom writes what people say, such as 嗯.
    """
    counts: Counter[str] = Counter()
    spoken = set()
    for word, frequency, tag in map(str.split, jieba_dictionary().splitlines()):
        if tag in _TAGS_OF_SPEECH:
            spoken.add(word)
        for character in word:
            counts[character] += int(frequency)
    codes = (bytes([row, cell]) for row in range(0xB0, 0xF8) for cell in range(0xA1, 0xFF))
    characters = (code.decode("gb2312", errors="ignore") for code in codes)  # Five codes are not assigned.
    return sorted(filter(None, characters), key=lambda character: (character not in spoken, -counts[character]))


def _merges_that_make(characters: Iterable[str]) -> Merges:
    """List the merges that make these characters from their bytes.

    Each has three bytes. The first two are merged, which up to 64 characters share, and then the third.
    """
    merges = []
    for character in characters:
        first, second, third = list(spell(character.encode()))
        merges += [(first, second), (first + second, third)]
    return list(dict.fromkeys(merges))
