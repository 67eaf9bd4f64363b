"""The native BPE trainer. It gives the merges of `tokenizers`' BpeTrainer, in the same order, from flat arrays.

`cells` is the text, with one symbol in each cell and a BOUNDARY around each pre-token. When two tokens are merged, the
new token is written into its first and its last cell. So with a table of lengths, both neighbours are one step away.

All occurrences of a pair come into being together, when the later of its two tokens is made. From then on the pair's
count can only fall. This has two uses:

- A pair's positions are written once, as one sorted slice of a shared pool.
- A pair whose first count is below a threshold, the floor, will stay below it, and so it is not recorded at all.

When no pair above the floor is left, the floor is lowered and the text is indexed anew. It is also indexed anew when
the pool is full.
"""

import heapq
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numba.typed import List
from numpy.typing import NDArray

from zhcorpus.io.texts import read_ahead
from zhcorpus.native.kernels import inlined, kernel, prefetch
from zhcorpus.tokenizer.training.positions import BOUNDARY, Cells, Int64s, Positions, Run, runs_by_token

MAX_CELLS = 3_500_000_000  # Positions are 32 bits wide.

_POOL_SLACK = 1.1  # the size of the pool, relative to the number of cells
_AHEAD = 16  # how many positions ahead a cell is prefetched
# A kernel returns after about this many positions, so that Python can show progress and notice Ctrl-C.
_WORK_PER_CALL = 5_000_000
_WORK_PER_MERGE = 1000  # what a merge costs apart from its positions, in the same unit
# In Chinese text the last merge occurs about cells / (15 * vocabulary) times. The first floor is a quarter of that, so
# it seldom has to be lowered.
_FLOOR_DIVISOR = 60
_FULL = -1  # stands for the number of used places in the pool, once the pool has run out
_NOT_RECORDED = -1  # stands for a pair's place in the pool, if the pair is not worth recording


class _Text(NamedTuple):
    cells: Cells
    lengths: Int64s  # of each token, in cells
    may_lead: NDArray[np.bool_]  # whether a token may be the left part of a new one
    ends: Int64s  # of each stretch of the text
    weights: Int64s  # how many times each stretch counts


class _Index(NamedTuple):
    pool: Positions
    counts: dict[int, int]  # the weighted count of each recorded pair, by its scattered key
    # An entry is minus the pair's count at the time it was pushed, its key, and the start and size of its slice.
    heap: list[tuple[int, int, int, int]]
    # These two are scratch space with an entry for each token. They are all zero outside `_update_pairs`.
    tally: Int64s
    places: Int64s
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
    """Return up to `wanted` merges, as pairs of tokens. Symbols are numbered from 1, and merged tokens after them.

    `stretches` divides the cells by weight: it has the end of each stretch, and how many times that stretch counts.
    """
    token_count = 1 + symbols + wanted
    ends, weights = np.array(stretches, np.int64).T.copy()
    may_lead = ~np.isin(np.arange(token_count), never_left)
    text = _Text(cells, np.ones(token_count, np.int64), may_lead, ends, weights)
    pool = np.empty(int(len(cells) * _POOL_SLACK) + 64, np.uint32)
    weighted_size = int(np.diff(ends, prepend=0) @ weights)
    floor = max(weighted_size // (_FLOOR_DIVISOR * token_count), min_frequency)

    merges = np.empty((wanted, 2), np.int64)
    done = 0
    while done < wanted:
        index, used = _build_index(text, pool, floor)
        no_pair_left = False
        while done < wanted and used != _FULL and not no_pair_left:
            done, used, no_pair_left = _merge_some(text, index, used, merges, done, symbols + 1)
            on_progress(done)
        if no_pair_left:
            if floor == min_frequency:
                break
            floor = max(floor // 4, min_frequency)
    return [(left, right) for left, right in merges[:done].tolist()]


def _build_index(text: _Text, pool: Positions, floor: int) -> tuple[_Index, int]:
    """Record each pair that reaches the floor. Return the index, and how much of the pool it uses."""
    counts, heap = _empty_queue()
    tally, places = np.zeros((2, len(text.lengths)), np.int64)
    index = _Index(pool, counts, heap, tally, places, floor)
    used = 0
    # The pool is rewritten in place. No more is written than has been read, so no later token's positions are lost.
    for run in read_ahead(runs_by_token(text.cells, text.lengths, pool)):
        used = _index_run(text, index, run, used)
    return index, used


@kernel
def _empty_queue() -> tuple[dict[int, int], list[tuple[int, int, int, int]]]:
    """Make numba's containers. Their code is cached if they are made here, but not if they are made in Python."""
    # The first entries tell numba the types.
    counts = {0: 0}
    heap = List([(0, 0, 0, 0)])
    heap.pop()
    return counts, heap


@kernel
def _index_run(text: _Text, index: _Index, run: Run, used: int) -> int:
    """Record the pairs that start with the run's tokens, and return how much of the pool is then used."""
    for i in range(len(run.starts) - 1):
        start, end = run.starts[i], run.starts[i + 1]
        positions, neighbours = run.positions[start:end], run.neighbours[start:end]
        used = _update_pairs(text, index, used, run.first_token + i, positions, neighbours, False, BOUNDARY, BOUNDARY)
    return used


@kernel
def _merge_some(
    text: _Text, index: _Index, used: int, merges: Int64s, done: int, first_id: int
) -> tuple[int, int, bool]:
    """Make some more merges. Return how many are done, how much of the pool is used, and whether no pair is left."""
    work = 0
    while done < len(merges) and used != _FULL and work < _WORK_PER_CALL:
        key, start, size = _pop_best(index)
        if size == 0:
            return done, used, True
        left, right = _pair_of(key)
        token = first_id + done
        merges[done, 0] = left
        merges[done, 1] = right
        text.lengths[token] = text.lengths[left] + text.lengths[right]
        positions, before, after = _replace(text, index.pool[start : start + size], left, right, token)
        for on_left in (True, False):
            neighbours = before if on_left else after
            used = _update_pairs(text, index, used, token, positions, neighbours, on_left, left, right)
        done += 1
        work += size + _WORK_PER_MERGE
    return done, used, False


@kernel
def _pop_best(index: _Index) -> tuple[int, int, int]:
    """Return the key of the most frequent pair, and the start and size of its slice. The size is 0 if there is none.

    The heap is not updated when a count falls. An entry that turns out to be too high is pushed again with its true
    count, or is dropped if that is below the floor.
    """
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
    """Merge the pair at each candidate where it still stands. Return those positions, and the neighbours of each.

    A cell is only ever overwritten with a newer token or with BOUNDARY, so an outdated candidate cannot match.
    """
    cells = text.cells
    left_length = text.lengths[left]
    length = text.lengths[token]
    before = np.empty(len(candidates), cells.dtype)
    after = np.empty(len(candidates), cells.dtype)
    merged = 0
    for i in range(len(candidates)):
        coming = min(i + _AHEAD, len(candidates) - 1)
        prefetch(cells, np.int64(candidates[coming]))
        at = np.int64(candidates[i])
        if cells[at] != left or cells[at + left_length] != right:
            continue
        cells[at + left_length] = BOUNDARY
        cells[at] = token
        cells[at + length - 1] = token
        candidates[merged] = at
        before[merged] = cells[at - 1]
        after[merged] = cells[at + length]
        if before[merged] == token:
            # Two of the new tokens stand side by side. Their pair is counted once, as the right neighbour of the first.
            before[merged] = BOUNDARY
            after[merged - 1] = token
        merged += 1
    return candidates[:merged], before[:merged], after[:merged]


@inlined
def _key(left: int, right: int) -> int:
    """A pair as one number. The left id is the high half, so of two equally frequent pairs the smaller ids win."""
    return left << 32 | right


@inlined
def _pair_of(key: int) -> tuple[int, int]:
    return key >> 32, key & 0xFFFFFFFF


@inlined
def _scattered(key: int) -> int:
    """Mix the left id into the low half. numba's dict picks a slot by the low bits, which hold only the right id."""
    return key ^ ((key >> 32) * 0x3779B1 & 0xFFFFFFFF)


@kernel
def _update_pairs(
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
    """Record the pairs of `token` with its neighbours on one side, and return how much of the pool is then used.

    `left` and `right` are the parts that `token` was just merged from. They are BOUNDARY while the text is indexed.
    """
    if used == _FULL:
        return _FULL
    # The steps are given only the arrays that they use, since numba updates a reference count for each that is passed.
    tally, places = index.tally, index.places
    distinct = _count_neighbours(positions, neighbours, text.ends, text.weights, tally, places)
    if left != BOUNDARY:
        _subtract_broken_pairs(index.counts, tally, distinct, token, on_left, left, right)
    used = _queue_new_pairs(index, text.may_lead, used, distinct, token, on_left)
    if used == _FULL:
        return _FULL
    _write_positions(index.pool, places, text.lengths, positions, neighbours, on_left)
    for neighbour in distinct:
        tally[neighbour] = 0
        places[neighbour] = 0
    return used


@inlined
def _count_neighbours(
    positions: Positions, neighbours: Cells, ends: Int64s, weights: Int64s, tally: Int64s, occurrences: Int64s
) -> Int64s:
    """Put each neighbour's weighted count in `tally` and its plain count in `occurrences`. Return the distinct ones."""
    distinct = np.empty(min(len(positions), len(tally)) + 1, neighbours.dtype)
    found = 0
    stretch = 0
    for i in range(len(positions)):
        while positions[i] >= ends[stretch]:
            stretch += 1
        neighbour = neighbours[i]
        # The neighbour is always written, but kept only if it is new. An `if` here would often be mispredicted.
        distinct[found] = neighbour
        found += occurrences[neighbour] == 0
        occurrences[neighbour] += 1
        tally[neighbour] += weights[stretch]
    return distinct[:found].astype(np.int64)


@inlined
def _subtract_broken_pairs(
    counts: dict[int, int], tally: Int64s, distinct: Int64s, token: int, on_left: bool, left: int, right: int
) -> None:
    """When `x a b y` becomes `x ab y`, the pairs `x a` and `b y` each lose an occurrence."""
    for neighbour in distinct:
        if on_left:
            key = _key(neighbour, left)
        elif neighbour == token:  # `a b a b` became `ab ab`.
            key = _key(right, left)
        else:
            key = _key(right, neighbour)
        broken = _scattered(key)
        if broken in counts:
            counts[broken] -= tally[neighbour]


@inlined
def _queue_new_pairs(
    index: _Index, may_lead: NDArray[np.bool_], used: int, distinct: Int64s, token: int, on_left: bool
) -> int:
    """Give each pair that may be merged a count, a heap entry and a slice of the pool. Return the new `used`.

    Each neighbour's entry in `places` changes from its number of occurrences to the start of its slice.
    """
    counts, heap, tally, places = index.counts, index.heap, index.tally, index.places
    floor, capacity = index.floor, len(index.pool)
    for neighbour in distinct:
        first, second = (neighbour, token) if on_left else (token, neighbour)
        if neighbour == BOUNDARY or tally[neighbour] < floor or not may_lead[first]:
            places[neighbour] = _NOT_RECORDED
            continue
        size = places[neighbour]
        if used + size > capacity:
            return _FULL
        key = _key(first, second)
        counts[_scattered(key)] = tally[neighbour]
        heapq.heappush(heap, (-tally[neighbour], key, used, size))
        places[neighbour] = used
        used += size
    return used


@inlined
def _write_positions(
    pool: Positions, places: Int64s, lengths: Int64s, positions: Positions, neighbours: Cells, on_left: bool
) -> None:
    """Fill the slices of the new pairs. The position of a pair is that of its left token."""
    for i in range(len(positions)):
        neighbour = neighbours[i]
        if places[neighbour] > _NOT_RECORDED:  # With `>`, numba can leave out its check for a negative index.
            shift = lengths[neighbour] if on_left else 0
            pool[places[neighbour]] = positions[i] - shift
            places[neighbour] += 1
