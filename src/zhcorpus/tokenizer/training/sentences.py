"""Choosing the sentences to train on: an even, seeded sample, without the later copies of boilerplate.

A sentence is boilerplate when most of its Han characters lie in runs of six that have been seen more often than
natural text repeats them. Digits and Latin names, which are all that many bot-written stubs differ in, are skipped.
Of a line of Markdown that is boilerplate, such as the head of a table, the signs are kept.
"""

import numpy as np
from numpy.typing import NDArray

from zhcorpus.native.codepoints import Codes, to_codes
from zhcorpus.native.kernels import kernel, prefetch

Flags = NDArray[np.bool_]

_RUN = 6  # Han characters
_COVERED = 0.6  # A sentence is boilerplate if repeated runs cover more than this share of its Han characters.
_TABLE_BITS, _AHEAD = 23, 24
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# A run may occur once in a million characters before it counts as repeated. That is too seldom to become a token: at
# the default size, the last merge occurs about twice in a million characters.
_CHARACTERS_PER_COPY, _FEWEST_COPIES = 1_000_000, 3
_NEWLINE, _FULL_STOP = ord("\n"), ord("。")
_MARKDOWN_STARTS = tuple(map(ord, "#|->"))
_MARKDOWN_SIGNS = tuple(map(ord, "#|-> \n"))
_LONGEST = 2000  # After this many characters with no full stop, a sentence ends at the next space.
_GOLDEN_RATIO = 0.6180339887498949


class SentenceSampler:
    """Samples sentences and drops boilerplate. It remembers what it has seen, so each pass needs a new one."""

    def __init__(self, characters: float) -> None:
        self._seen = np.zeros(1 << _TABLE_BITS, np.uint16)
        self._copies = min(max(round(characters / _CHARACTERS_PER_COPY), _FEWEST_COPIES), 60_000)
        self._sentences = 0

    def keep(self, text: str, share: float, drop_repeats: bool) -> Codes:
        """The chosen sentences, with a CUT wherever some were left out."""
        codes = to_codes(text)
        ends = _sentence_ends(codes)
        # The fractions of multiples of the golden ratio are spread evenly, and do not follow any pattern in the text.
        numbers = np.arange(self._sentences, self._sentences + len(ends))
        chosen = numbers * _GOLDEN_RATIO % 1.0 < share
        self._sentences += len(ends)
        sampled = chosen.copy()
        if drop_repeats:
            _drop_boilerplate(codes, ends, chosen, self._seen, self._copies)
        return _gather(codes, ends, chosen, sampled)


@kernel
def _sentence_ends(text: Codes) -> NDArray[np.int32]:
    """Find where each sentence ends.

    A sentence ends before a full stop or a CUT, or after a line. A pre-token ends in those places too.
    """
    ends = np.empty(len(text) + 1, np.int32)
    start = n = 0
    for i in range(1, len(text)):
        c = text[i]
        starts_a_line = text[i - 1] == _NEWLINE and c != _NEWLINE
        is_space_in_a_long_one = c <= 32 and i - start > _LONGEST
        if c in (_FULL_STOP, 0) or starts_a_line or is_space_in_a_long_one:
            ends[n] = i
            start = i
            n += 1
    ends[n] = len(text)
    return ends[: n + 1]


@kernel
def _runs(text: Codes, ends: NDArray[np.int32]) -> tuple[Codes, NDArray[np.int32]]:
    """Return the hash of the run that ends at each Han character, and where in those hashes each sentence ends."""
    slots, han_ends = np.zeros(len(text) + _AHEAD, np.uint32), np.empty_like(ends)
    state = np.uint64(0)
    start = n = 0
    for sentence, end in enumerate(ends):
        for c in text[start:end]:
            if 0x3400 <= c < 0xA000:
                # After six shifts by 11 bits, nothing of a character is left in the 64 bits.
                state = (state << np.uint64(11)) ^ (np.uint64(c) * _MIXER)
                slots[n] = (state * _MIXER) >> np.uint64(64 - _TABLE_BITS)
                n += 1
        start, han_ends[sentence] = end, n
    return slots, han_ends


@kernel
def _drop_boilerplate(
    text: Codes, ends: NDArray[np.int32], chosen: Flags, seen: NDArray[np.uint16], copies: int
) -> None:
    """Count the runs of the chosen sentences in `seen`, and clear `chosen` for each sentence that is boilerplate."""
    slots, han_ends = _runs(text, ends)
    start = 0
    for sentence, end in enumerate(han_ends):
        covered, covered_until = 0, start
        for i in range(start + _RUN - 1, end if chosen[sentence] else 0):
            prefetch(seen, np.int64(slots[i + _AHEAD - 1]))
            if seen[slots[i]] < copies:
                seen[slots[i]] += 1
            else:
                covered += min(i + 1 - covered_until, _RUN)
                covered_until = i + 1
        chosen[sentence] &= covered <= _COVERED * (end - start)
        start = end


@kernel
def _copy_signs(line: Codes, kept: Codes, n: int) -> int:
    """Append the line's Markdown signs to `kept[:n]`, with a CUT for each run of words, and return the new length."""
    for c in line:
        if c in _MARKDOWN_SIGNS:
            kept[n] = c
            n += 1
        elif kept[n - 1] != 0:
            kept[n] = 0
            n += 1
    return n


@kernel
def _gather(text: Codes, ends: NDArray[np.int32], chosen: Flags, sampled: Flags) -> Codes:
    kept = np.empty(len(text), np.uint32)
    start = n = 0
    for sentence, end in enumerate(ends):
        if chosen[sentence]:
            for c in text[start:end]:
                kept[n] = 0 if 0xD800 <= c < 0xE000 else c  # A lone surrogate becomes a CUT.
                n += 1
        elif end > start and sampled[sentence] and text[start] in _MARKDOWN_STARTS:
            n = _copy_signs(text[start:end], kept, n)
        elif end > start and (n == 0 or kept[n - 1] != 0):
            kept[n] = 0
            n += 1
        start = end
    return kept[:n]
