"""Gathering near-identical articles into families, by their sketches."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from zhcorpus.corpus.sketch import SKETCH_LENGTH
from zhcorpus.io.parquet import row_groups

Ids = NDArray[np.int64]
_SIMILAR = 0.6  # Two articles are near-identical if this share of their sketches is the same.
_BAND = 4  # Only articles that agree in this many neighbouring hashes are compared. They fill one 64-bit key.
_PAIRS_AT_ONCE = 100_000
# Editors often write a first sentence in the same few words. So articles with fewer words than this are a family only
# if there are as many of them as a bot writes.
_FEW_WORDS, _MANY_ARTICLES = 20, 50


def find_families(shards: Sequence[Path], among: Ids) -> list[Ids]:
    """The families within `among`, the largest first. Each has the ids of at least two articles, in order."""
    ids, words, sketches = _read_sketches(shards, among)
    founders = _first_similar_articles(sketches)
    while not np.array_equal(founders, founders[founders]):
        founders = founders[founders]
    smallest_family = np.where(words[founders] < _FEW_WORDS, _MANY_ARTICLES, 2)
    related = np.flatnonzero(np.bincount(founders)[founders] >= smallest_family)
    related = related[np.argsort(founders[related], kind="stable")]
    families = np.split(ids[related], np.flatnonzero(np.diff(founders[related])) + 1)
    return sorted((family for family in families if len(family)), key=len, reverse=True)


def _read_sketches(shards: Sequence[Path], among: Ids) -> tuple[Ids, NDArray[np.int32], NDArray[np.uint16]]:
    """Ids, counts of words and sketches, in the order of the ids, which does not depend on the dump's shards."""
    listed = [group["id"].to_numpy() for shard in shards for group in row_groups(shard, ["id"])]
    ids = np.intersect1d(np.concatenate([np.empty(0, np.int64), *listed]), among)
    words, sketches = np.empty(len(ids), np.int32), np.empty((len(ids), SKETCH_LENGTH), np.uint16)
    for shard in shards:
        for group in row_groups(shard):
            found = np.frombuffer(b"".join(group["sketch"].to_pylist()), "<u2").reshape(-1, SKETCH_LENGTH)
            own_ids = group["id"].to_numpy()
            places = np.searchsorted(ids, own_ids)
            is_wanted = places < np.searchsorted(ids, own_ids, side="right")
            sketches[places[is_wanted]] = found[is_wanted]
            words[places[is_wanted]] = group["words"].to_numpy()[is_wanted]
    return ids, words, sketches


def _first_similar_articles(sketches: NDArray[np.uint16]) -> Ids:
    """Find for each article the first one that is near-identical to it, which may be itself.

    An article has only this one link, so an article that resembles two families does not join them into one.
    """
    first_similar = np.arange(len(sketches))
    for start in range(0, SKETCH_LENGTH, _BAND):
        keys = np.ascontiguousarray(sketches[:, start : start + _BAND]).view(np.uint64).ravel()
        _, first_with_key, key_numbers = np.unique(keys, return_index=True, return_inverse=True)
        candidates = first_with_key[key_numbers]
        untried = np.flatnonzero(candidates < first_similar)
        for at in range(0, len(untried), _PAIRS_AT_ONCE):
            rows = untried[at : at + _PAIRS_AT_ONCE]
            similar = rows[(sketches[rows] == sketches[candidates[rows]]).mean(axis=1) >= _SIMILAR]
            first_similar[similar] = candidates[similar]
    return first_similar
