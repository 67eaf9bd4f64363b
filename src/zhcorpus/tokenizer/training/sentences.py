"""Choosing the sentences to train on: an even, seeded sample, without the later copies of boilerplate.

A sentence is boilerplate when most of its Han characters lie in runs of six that have been seen more often than
natural text repeats them. Digits and Latin names, which are all that many bot-written stubs differ in, are skipped.
"""

import numpy as np
from numpy.typing import NDArray

from zhcorpus.native.codepoints import Codes, to_codes
from zhcorpus.native.kernels import kernel, prefetch

Flags = NDArray[np.bool_]

_RUN = 6
_COVERED = 0.6
_TABLE_BITS, _AHEAD = 23, 24
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# One in a million characters: under the count of the last merge, which is about two in a million at the default size.
_CHARACTERS_PER_COPY, _FEWEST_COPIES = 1_000_000, 3
_NEWLINE, _FULL_STOP = ord("\n"), ord("。")
_LONGEST = 2000  # characters; text with no stops is sampled in pieces that end at a space


class SentenceSampler:
    """Remembers what it has seen, so it serves one pass over the text."""

    def __init__(self, characters: float) -> None:
        self._seen = np.zeros(1 << _TABLE_BITS, np.uint16)
        self._copies = min(max(round(characters / _CHARACTERS_PER_COPY), _FEWEST_COPIES), 60_000)
        self._sentences = 0

    def keep(self, text: str, share: float, drop_repeats: bool) -> Codes:
        """The chosen sentences, with a CUT wherever some were left out."""
        codes = to_codes(text)
        ends = _sentence_ends(codes)
        # Multiples of the golden ratio fall evenly, and in step with no period of the text.
        chosen = np.arange(self._sentences, self._sentences + len(ends)) * 0.6180339887498949 % 1.0 < share
        self._sentences += len(ends)
        if drop_repeats:
            _drop_boilerplate(codes, ends, chosen, self._seen, self._copies)
        return _gather(codes, ends, chosen)


@kernel
def _sentence_ends(text: Codes) -> NDArray[np.int32]:
    """Before a full stop or after a line, where a pre-token ends too."""
    ends = np.empty(len(text) + 1, np.int32)
    start = n = 0
    for i in range(1, len(text)):
        c = text[i]
        if c in (_FULL_STOP, 0) or (text[i - 1] == _NEWLINE and c != _NEWLINE) or (c <= 32 and i - start > _LONGEST):
            start = ends[n] = i
            n += 1
    ends[n] = len(text)
    return ends[: n + 1]


@kernel
def _runs(text: Codes, ends: NDArray[np.int32]) -> tuple[Codes, NDArray[np.int32]]:
    """For each Han character, a hash of the run that it ends; and how many there are up to each sentence's end."""
    slots, han_ends = np.zeros(len(text) + _AHEAD, np.uint32), np.empty_like(ends)
    state = np.uint64(0)
    start = n = 0
    for sentence, end in enumerate(ends):
        for c in text[start:end]:
            if 0x3400 <= c < 0xA000:
                state = (state << np.uint64(11)) ^ (np.uint64(c) * _MIXER)  # 64 bits forget a character after six
                slots[n] = (state * _MIXER) >> np.uint64(64 - _TABLE_BITS)
                n += 1
        start, han_ends[sentence] = end, n
    return slots, han_ends


@kernel
def _drop_boilerplate(
    text: Codes, ends: NDArray[np.int32], chosen: Flags, seen: NDArray[np.uint16], copies: int
) -> None:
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
def _gather(text: Codes, ends: NDArray[np.int32], chosen: Flags) -> Codes:
    kept = np.empty(len(text), np.uint32)
    start = n = 0
    for sentence, end in enumerate(ends):
        if chosen[sentence]:
            for c in text[start:end]:
                kept[n] = 0 if 0xD800 <= c < 0xE000 else c  # a lone surrogate is no character
                n += 1
        elif end > start and (n == 0 or kept[n - 1] != 0):
            kept[n] = 0
            n += 1
        start = end
    return kept[:n]
