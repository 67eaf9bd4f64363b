"""Finding listed words in a text, but only where they are words: 视频 is not found in 电视频道.

A clause that holds a listed word is cut into the likeliest sequence of words, by the frequencies in jieba's dictionary.
Each long word of that sequence is cut once more, as 电视频道 is into 电视 and 频道. A listed word counts if it is
made of whole words, or of whole parts of one word.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zhcorpus.native.codepoints import Codes, to_codes
from zhcorpus.native.kernels import inlined, kernel
from zhcorpus.script.data import jieba_dictionary
from zhcorpus.script.folding import fold
from zhcorpus.script.word_table import ABSENT, START, WordTable, extended, value_at, value_of, word_table

Matches = NDArray[np.int32]  # Each row is the start of a word, its end, its number in the list, and its frequency.
_Flags = NDArray[np.bool_]
_FIRST_MASK, _SECOND_MASK = 0x7FFF, 0x1F  # These bits of a word's first two characters are its opening.
_Cuts = NDArray[np.uint8]
_NO_CUT, _BETWEEN_PARTS, _BETWEEN_WORDS = range(3)  # Each place in the text is one of these.
_JIEBA_PREFIXES = 500_000  # Its 349,000 words have 498,000 prefixes.
_JIEBA_TOTAL = 60e6  # This is the sum of its frequencies.
_RAREST = 3  # This is the frequency of its rarest words.
_UNKNOWN_CHARACTER = math.log(1 / _JIEBA_TOTAL)  # A character that it lacks counts as seen once.


class WordList(NamedTuple):
    numbers: WordTable  # of the listed words, by their place in the list
    frequencies: WordTable  # of all words
    least_frequency: int
    openings: _Flags  # whether a listed word may start with two characters


class _Readings(NamedTuple):
    """For each place in a clause, the likeliest reading of the rest of it."""

    scores: NDArray[np.float64]  # the logarithm of its probability
    ends: NDArray[np.int64]  # where its first word ends


@cache
def _frequencies() -> WordTable:
    return word_table(fold(to_codes(jieba_dictionary())), _JIEBA_PREFIXES)


def word_list(words: Sequence[str], least_frequency: int = _RAREST) -> WordList:
    """Of two words that fold to the same, the later one is found.

    Against the words around it, a listed word counts as if it had at least `least_frequency` in jieba's dictionary.
    """
    lines = "".join(f"{word} {number}\n" for number, word in enumerate(words))
    numbers = word_table(fold(to_codes(lines)), sum(map(len, words)))
    return WordList(numbers, _frequencies(), least_frequency, _openings(words))


def _openings(words: Sequence[str]) -> _Flags:
    """This table rules out most places of a text, at far less cost than a search for the words."""
    openings = np.zeros((_FIRST_MASK + 1, _SECOND_MASK + 1), np.bool_)
    starts = fold(to_codes("".join(word[:2] for word in words if len(word) > 1)))
    openings[starts[::2] & _FIRST_MASK, starts[1::2] & _SECOND_MASK] = True
    openings[fold(to_codes("".join(word for word in words if len(word) == 1))) & _FIRST_MASK] = True
    return openings


@kernel
def find_words(text: Codes, words: WordList) -> Matches:
    """`text` is folded. The leftmost word wins, and of those the longest."""
    matches = np.empty((len(text), 4), np.int32)
    readings = _Readings(np.empty(len(text) + 1), np.empty(len(text) + 1, np.int64))
    cuts = np.full(len(text) + 1, _BETWEEN_WORDS, np.uint8)  # They are right only up to `clause_end`.
    openings = words.openings
    count = at = clause_end = 0
    while at < len(text):
        if at + 1 < len(text) and not openings[text[at] & _FIRST_MASK, text[at + 1] & _SECOND_MASK]:
            at += 1
            continue
        end, number = _longest_listed(text, at, cuts, words.numbers)
        if number < 0:
            at += 1
        elif at >= clause_end:
            clause_start, clause_end = _clause_around(text, at)
            _cut(text, clause_start, clause_end, words, readings, cuts)
        else:
            match = matches[count]  # Assigning a whole row would take numba seconds longer to compile.
            match[0], match[1], match[2] = at, end, number
            match[3] = value_of(words.frequencies, text[at:end])
            count += 1
            at = end
    return matches[:count]


@inlined
def _longest_listed(text: Codes, start: int, cuts: _Cuts, numbers: WordTable) -> tuple[int, int]:
    """The end and the number of the longest listed word that counts, from `start` on. The number may be -1."""
    found = start, -1
    prefix, at = START, start
    is_one_word = True
    while cuts[start] != _NO_CUT and at < len(text):
        prefix = extended(prefix, text[at])
        number = value_at(numbers, prefix)
        at += 1
        if number == ABSENT:
            break
        weaker_end = min(cuts[start], cuts[at])
        if number >= 0 and (weaker_end == _BETWEEN_WORDS or (weaker_end == _BETWEEN_PARTS and is_one_word)):
            found = at, number
        is_one_word &= cuts[at] != _BETWEEN_WORDS
    return found


@inlined
def _ends_clause(character: int) -> bool:
    """These are spaces and the common punctuation, but not the dot within a foreign name."""
    return character <= 0x2C or 0x3000 <= character <= 0x3002 or 0xFF00 <= character <= 0xFF1F


@inlined
def _clause_around(text: Codes, at: int) -> tuple[int, int]:
    start, end = at, at + 1
    while start > 0 and not _ends_clause(text[start - 1]):
        start -= 1
    while end < len(text) and not _ends_clause(text[end]):
        end += 1
    return start, end


@kernel
def _cut(text: Codes, start: int, end: int, words: WordList, readings: _Readings, cuts: _Cuts) -> None:
    """Mark the cuts within the clause from `start` to `end`."""
    cuts[start + 1 : end] = _NO_CUT
    _read(text, start, end, end - start, words, readings)
    while start < end:
        word_end = readings.ends[start]
        if word_end - start > 2:
            _read(text, start, word_end, word_end - start - 1, words, readings)
        while start < word_end:
            start = readings.ends[start]
            cuts[start] = _BETWEEN_PARTS
        cuts[word_end] = _BETWEEN_WORDS


@kernel
def _read(text: Codes, first: int, last: int, longest: int, words: WordList, readings: _Readings) -> None:
    """Fill in the readings of `text[first:last]`, from its end backwards. No word is longer than `longest`."""
    numbers, frequencies, least_frequency, _ = words
    scores, ends = readings
    scores[last] = 0.0
    for start in range(last - 1, first - 1, -1):
        scores[start], ends[start] = _UNKNOWN_CHARACTER + scores[start + 1], start + 1
        prefix = START
        for end in range(start + 1, min(start + longest, last) + 1):
            prefix = extended(prefix, text[end - 1])
            frequency, number = value_at(frequencies, prefix), value_at(numbers, prefix)
            if frequency == ABSENT and number == ABSENT:
                break
            if number >= 0:
                frequency = max(frequency, least_frequency)
            if frequency > 0:
                score = math.log(frequency / _JIEBA_TOTAL) + scores[end]
                if score > scores[start]:
                    scores[start], ends[start] = score, end
