"""The native BPE trainer: the merges of `tokenizers`' BpeTrainer, in its order, from flat arrays.

`cells` is the text: one symbol a cell, and BOUNDARY around each pre-token. A merged token is written at its
first and last cell, so with a table of lengths both of its neighbours are one step away.

All occurrences of a pair appear at once, when the later of its two tokens is made, and from then on its count
only falls. So its positions are one sorted slice of a shared pool, and a pair born below the floor need not be
kept. When no pair above the floor is left, or the pool is full, the text is indexed anew.
"""

import heapq
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba.typed import List
from numpy.typing import NDArray

from zhcorpus.native.kernels import inlined, kernel, prefetch

BOUNDARY = 0
MAX_CELLS = 3_500_000_000  # positions are 32 bits wide
Cells = NDArray[np.unsignedinteger[Any]]
Positions = NDArray[np.uint32]
Int64s = NDArray[np.int64]

_POOL_SLACK = 1.1
_AHEAD = 16  # positions between asking for a cell and needing it
_WORK_PER_CALL = 5_000_000  # positions; between calls Python shows progress and sees Ctrl-C
# On Chinese the last merge occurs about cells / (15 * vocabulary) times. A floor well under that is seldom lowered.
_FLOOR_DIVISOR = 60
_FULL = -1


class _Text(NamedTuple):
    cells: Cells
    lengths: Int64s  # of each token, in cells
    may_lead: NDArray[np.bool_]  # whether a token may be the left part of a new one
    ends: Int64s  # of each stretch of the text
    weights: Int64s  # how many times each stretch counts


class _Index(NamedTuple):
    pool: Positions
    counts: dict[int, int]  # by scattered key
    heap: list[tuple[int, int, int, int]]  # -count as it was when pushed, key, and the pair's slice of the pool
    tally: Int64s  # scratch, by token; all zero between uses
    places: Int64s  # likewise
    floor: int


def learn_merges(
    cells: Cells,
    symbols: int,
    wanted: int,
    stretches: list[tuple[int, int]],
    min_frequency: int,
    on_progress: Callable[[int], None],
    never_left: Sequence[int] = (),
) -> list[tuple[int, int]]:
    """Symbols are numbered from 1, and merges after them. `stretches` has each one's end and weight."""
    ends, weights = np.array(stretches, np.int64).T.copy()
    lengths = np.ones(symbols + wanted + 1, np.int64)
    text = _Text(cells, lengths, ~np.isin(np.arange(len(lengths)), never_left), ends, weights)
    pool = np.empty(int(len(cells) * _POOL_SLACK) + 64, np.uint32)
    merges = np.empty((wanted, 2), np.int64)
    floor = max(int(np.diff(ends, prepend=0) @ weights) // (_FLOOR_DIVISOR * (symbols + wanted + 1)), min_frequency)
    done = 0
    while done < wanted:
        index, used = _indexed(text, pool, floor)
        exhausted = False
        while done < wanted and used != _FULL and not exhausted:
            done, used, exhausted = _merge_some(text, index, used, merges, done, symbols + 1)
            on_progress(done)
        if exhausted and floor == min_frequency:
            break
        floor = max(floor // 4, min_frequency) if exhausted else floor
    return [(left, right) for left, right in merges[:done].tolist()]


def _indexed(text: _Text, pool: Positions, floor: int) -> tuple[_Index, int]:
    scratch = np.zeros((2, len(text.lengths)), np.int64)
    index = _Index(pool, *_empty_queue(), scratch[0], scratch[1], floor)
    starts = _sort_by_token(text, pool)
    token = used = 0
    while token < len(text.lengths):
        token, used = _index_some(text, index, starts, token, used)
    return index, used


@kernel
def _empty_queue() -> tuple[dict[int, int], list[tuple[int, int, int, int]]]:
    """Made in a kernel, whose code is cached. Made in Python, numba's containers compile in every process."""
    counts, heap = {0: 0}, List([(0, 0, 0, 0)])
    heap.pop()
    return counts, heap


@kernel
def _sort_by_token(text: _Text, pool: Positions) -> Int64s:
    """Put the position of each token that has a right neighbour into the pool, and return where each token's start."""
    cells, lengths = text.cells, text.lengths
    starts = np.zeros(len(lengths) + 2, np.int64)
    has_merges = lengths.max() > 1
    for writing in (False, True):
        at, token = 0, cells[0]
        while at < len(cells) - 1:
            following = at + (lengths[token] if has_merges else 1)  # a constant step need not wait for the last load
            neighbour = cells[following]
            if token != BOUNDARY and neighbour != BOUNDARY:
                if writing:
                    pool[starts[token + 1]] = at
                starts[token + 2 - writing] += 1
            at, token = following, neighbour
        if not writing:
            starts = np.cumsum(starts)
    return starts


@kernel
def _index_some(text: _Text, index: _Index, starts: Int64s, token: int, used: int) -> tuple[int, int]:
    """Sort each token's positions by right neighbour. What is kept never overtakes what is still to be read."""
    cells, first = text.cells, starts[token]
    while token < len(text.lengths) and starts[token] - first < _WORK_PER_CALL:
        positions, length = index.pool[starts[token] : starts[token + 1]].copy(), text.lengths[token]
        neighbours = np.empty(len(positions), cells.dtype)
        for i in range(len(positions)):
            prefetch(cells, np.int64(positions[min(i + 2 * _AHEAD, len(positions) - 1)]))
            neighbours[i] = cells[positions[i] + length]
        no_part = token * BOUNDARY  # constants here would make numba compile `_add_pairs` a second time
        used = _add_pairs(text, index, used, token, positions, neighbours, bool(no_part), no_part, no_part)
        token += 1
    return token, used


@kernel
def _merge_some(
    text: _Text, index: _Index, used: int, merges: Int64s, done: int, first_id: int
) -> tuple[int, int, bool]:
    work = 0
    while done < len(merges) and used != _FULL and work < _WORK_PER_CALL:
        key, start, size = _pop_best(index)
        if size == 0:
            return done, used, True
        left, right, token = key >> 32, key & 0xFFFFFFFF, first_id + done
        merges[done, 0], merges[done, 1] = left, right
        text.lengths[token] = text.lengths[left] + text.lengths[right]
        positions, before, after = _replace(text, index.pool[start : start + size], left, right, token)
        for on_left in (True, False):
            used = _add_pairs(text, index, used, token, positions, before if on_left else after, on_left, left, right)
        done, work = done + 1, work + size + 1000
    return done, used, False


@kernel
def _pop_best(index: _Index) -> tuple[int, int, int]:
    """The heap is lazy: an entry whose count has fallen goes back in, or out for good if it is under the floor."""
    while len(index.heap):
        negative_count, key, start, size = heapq.heappop(index.heap)
        count = index.counts[_scattered(key)]
        if count == -negative_count:
            return key, start, size
        if count >= index.floor:
            heapq.heappush(index.heap, (-count, key, start, size))
    return 0, 0, 0


@kernel
def _replace(text: _Text, candidates: Positions, left: int, right: int, token: int) -> tuple[Positions, Cells, Cells]:
    """Merge from left to right wherever the pair still stands. Return those places, and the neighbours of each.

    A cell only ever gets a newer token or BOUNDARY, so a position that has gone stale cannot match.
    """
    cells, middle, length = text.cells, text.lengths[left], text.lengths[token]
    before, after = np.empty(len(candidates), cells.dtype), np.empty(len(candidates), cells.dtype)
    n = 0
    for i in range(len(candidates)):
        prefetch(cells, np.int64(candidates[min(i + _AHEAD, len(candidates) - 1)]))
        at = np.int64(candidates[i])
        if cells[at] == left and cells[at + middle] == right:
            cells[at + middle] = BOUNDARY
            cells[at] = cells[at + length - 1] = token
            candidates[n], before[n], after[n] = at, cells[at - 1], cells[at + length]
            if before[n] == token:  # two in a row: their pair is counted once, from the first
                before[n], after[n - 1] = BOUNDARY, token
            n += 1
    return candidates[:n], before[:n], after[:n]


@inlined
def _key(left: int, right: int) -> int:
    """The left id stands above the right, so that ties go to the smaller ids."""
    return left << 32 | right


@inlined
def _scattered(key: int) -> int:
    """numba's dict hashes an integer to itself, and would file all pairs with one right token together."""
    return key ^ ((key >> 32) * 0x3779B1 & 0xFFFFFFFF)


@kernel
def _add_pairs(
    text: _Text,
    index: _Index,
    used: int,
    token: int,
    positions: Positions,
    neighbours: Cells,
    on_left: bool,
    left: int,
    right: int,
) -> int:
    """Record the pairs of `token` with its neighbours on one side, and take from the pairs of its two parts."""
    if used == _FULL:
        return _FULL
    counts, tally, places, pool, lengths = index.counts, index.tally, index.places, index.pool, text.lengths
    seen = _count_neighbours(text, tally, places, positions, neighbours)
    for other in seen.astype(np.int64):
        lost = _scattered(_key(other, left) if on_left else _key(right, left if other == token else other))
        if left != BOUNDARY and lost in counts:
            counts[lost] -= tally[other]
        size, places[other] = places[other], -1
        if other != BOUNDARY and tally[other] >= index.floor and text.may_lead[other if on_left else token]:
            if used + size > len(pool):
                return _FULL
            key = _key(other, token) if on_left else _key(token, other)
            counts[_scattered(key)] = tally[other]
            heapq.heappush(index.heap, (-tally[other], key, used, size))
            places[other] = used
            used += size
    for i in range(len(positions)):
        other = neighbours[i]
        if places[other] >= 0:
            pool[places[other]] = positions[i] - (lengths[other] if on_left else 0)
            places[other] += 1
    for other in seen:
        tally[other] = places[other] = 0
    return used


@kernel
def _count_neighbours(text: _Text, tally: Int64s, sizes: Int64s, positions: Positions, neighbours: Cells) -> Cells:
    """Fill in each neighbour's weighted and plain count, and return the distinct ones."""
    seen = np.empty(min(len(positions), len(tally)) + 1, neighbours.dtype)
    ends, weights = text.ends, text.weights
    n = stretch = 0
    for i in range(len(positions)):
        while positions[i] >= ends[stretch]:
            stretch += 1
        other = seen[n] = neighbours[i]
        n += sizes[other] == 0
        sizes[other] += 1
        tally[other] += weights[stretch]
    return seen[:n]
