"""A hash table of words that compiled code can search one character at a time.

A word is known by a 64-bit hash of its characters, and is not stored itself. Every prefix of a word has a slot too, so
a search can stop as soon as it finds an empty slot.
"""

import numpy as np
from numpy.typing import NDArray

from zhcorpus.native.codepoints import Codes
from zhcorpus.native.kernels import inlined, kernel

# Each row is a slot, with a hash and a value. The number of rows is a power of two.
WordTable = NDArray[np.int64]
_HASH, _VALUE = 0, 1
NO_WORD = -1  # This is the value of a prefix that is no word itself.
ABSENT = -2  # This is the value of an empty slot: no word starts with these characters.
EMPTY_HASH = np.int64(0x243F6A8885A308D3)  # This is the hash of no characters.
_MULTIPLIER = np.int64(0x5851F42D4C957F2D)
_SPACE, _NEWLINE, _ZERO = map(ord, " \n0")


def word_table(lines: Codes, prefixes: int) -> WordTable:
    """Each line is a word, a space and a number, and may go on after another space. Of equal words the largest wins.

    `prefixes` is at least the number of different prefixes of all the words.
    """
    table = np.full((2 << prefixes.bit_length(), 2), ABSENT, np.int64)
    _fill(table, lines)
    return table


@inlined
def extend_hash(prefix: np.int64, character: int) -> np.int64:
    """The hash of a prefix with one more character."""
    mixed = (prefix ^ np.int64(character)) * _MULTIPLIER
    return mixed ^ (mixed >> 32)


@inlined
def _slot_of(table: WordTable, prefix: np.int64) -> int:
    """The slot that holds this hash, or else the empty one where it belongs."""
    last = len(table) - 1
    slot = int(prefix) & last
    while table[slot, _HASH] != prefix and table[slot, _VALUE] != ABSENT:
        slot = (slot + 1) & last
    return slot


@inlined
def value_at(table: WordTable, prefix: np.int64) -> int:
    return int(table[_slot_of(table, prefix), _VALUE])


@inlined
def value_of(table: WordTable, word: Codes) -> int:
    prefix = EMPTY_HASH
    for character in word:
        prefix = extend_hash(prefix, character)
    return value_at(table, prefix)


@kernel
def _fill(table: WordTable, lines: Codes) -> None:
    at = 0
    while at < len(lines):
        prefix, slot, number = EMPTY_HASH, 0, 0
        while lines[at] != _SPACE:
            prefix = extend_hash(prefix, lines[at])
            slot = _slot_of(table, prefix)
            table[slot, _HASH] = prefix
            table[slot, _VALUE] = max(table[slot, _VALUE], NO_WORD)
            at += 1
        at += 1
        while lines[at] > _SPACE:
            number = number * 10 + int(lines[at]) - _ZERO
            at += 1
        table[slot, _VALUE] = max(table[slot, _VALUE], number)
        while lines[at] != _NEWLINE:
            at += 1
        at += 1
