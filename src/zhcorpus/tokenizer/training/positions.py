"""Where each token stands in the cells, and which token follows it there. `merges.py` describes the cells."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zhcorpus.native.kernels import kernel, prefetch

BOUNDARY = 0
Cells = NDArray[np.unsignedinteger[Any]]
Positions = NDArray[np.uint32]
Int64s = NDArray[np.int64]

_SLICES = 8  # The cells are sorted in this many threads.
_POSITIONS_PER_RUN = 2_000_000
_AHEAD = 32  # A cell is prefetched this many positions before it is read.


class Run(NamedTuple):
    """The positions of some tokens in a row. Those of `first_token + i` are `positions[starts[i] : starts[i + 1]]`."""

    first_token: int
    starts: Int64s
    positions: Positions
    neighbours: Cells  # This is the token to the right of each position.


def runs_by_token(cells: Cells, lengths: Int64s, pool: Positions) -> Iterator[Run]:
    """Each token's positions that have a right neighbour. They are sorted in `pool`, and each run copies its own."""
    starts = _sort_by_token(cells, lengths, pool)
    first = 0
    while first < len(lengths):
        end = min(int(np.searchsorted(starts, starts[first] + _POSITIONS_PER_RUN)), len(lengths))
        positions = pool[starts[first] : starts[end]].copy()
        yield Run(first, starts[first : end + 1] - starts[first], positions, _neighbours(cells, lengths, positions))
        first = end


def _sort_by_token(cells: Cells, lengths: Int64s, pool: Positions) -> Int64s:
    """Sort the positions by their token.

    Afterwards the positions of a token are `pool[starts[token] : starts[token + 1]]`, in the order of the text.
    This is a counting sort. Its first pass counts each token in each slice of the cells. The counts give each slice
    its own cursor for each token, at which the second pass writes.
    """
    # Once there are merges, a slice might start inside a token.
    slice_count = _SLICES if lengths.max() == 1 else 1
    edges = np.linspace(0, len(cells) - 1, slice_count + 1).astype(np.int64).tolist()
    slices = list(pairwise(edges))
    counts = np.zeros((slice_count, len(lengths)), np.int64)
    with ThreadPoolExecutor(slice_count) as threads:
        list(threads.map(partial(_advance_cursors, cells, lengths, pool, False), slices, counts))
        starts = np.concatenate([[0], counts.sum(axis=0).cumsum()])
        cursors = starts[:-1] + counts.cumsum(axis=0) - counts
        list(threads.map(partial(_advance_cursors, cells, lengths, pool, True), slices, cursors))
    return starts


@kernel
def _advance_cursors(
    cells: Cells, lengths: Int64s, pool: Positions, writes: bool, span: tuple[int, int], cursors: Int64s
) -> None:
    """Move a token's cursor on for each of its positions in the span. If it `writes`, put the position there first."""
    at, end = span
    has_merges = False
    for length in lengths:
        has_merges |= length > 1
    token = cells[at]
    while at < end:
        # Before the first merge every step is 1, so the processor need not wait for `token` to be loaded.
        step = lengths[token] if has_merges else 1
        neighbour = cells[at + step]
        if token != BOUNDARY and neighbour != BOUNDARY:
            if writes:
                pool[cursors[token]] = at
            cursors[token] += 1
        at += step
        token = neighbour


@kernel
def _neighbours(cells: Cells, lengths: Int64s, positions: Positions) -> Cells:
    neighbours = np.empty(len(positions), cells.dtype)
    for i in range(len(positions)):
        coming = min(i + _AHEAD, len(positions) - 1)
        prefetch(cells, np.int64(positions[coming]))
        at = positions[i]
        neighbours[i] = cells[at + lengths[cells[at]]]
    return neighbours
