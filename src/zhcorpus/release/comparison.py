"""How a new release differs from the one before it."""

import zlib
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from tokenizers import Tokenizer

from zhcorpus.io.parquet import row_groups
from zhcorpus.release.manifest import Comparison, Counts, VocabularyChange
from zhcorpus.release.store import Release

MAX_FALL = 0.15


def compare(new: Release, counts: Counts, previous: Release) -> Comparison:
    """`new` has its corpus and tokenizer, but no manifest yet."""
    old_ids, old_hashes = _ids_and_text_hashes(previous)
    new_ids, new_hashes = _ids_and_text_hashes(new)
    shared, in_old, in_new = np.intersect1d(old_ids, new_ids, assume_unique=True, return_indices=True)
    return Comparison(
        previous=previous.path.name,
        added=len(new_ids) - len(shared),
        changed=int((old_hashes[in_old] != new_hashes[in_new]).sum()),
        removed=len(old_ids) - len(shared),
        text_bytes_change=counts.text_bytes - previous.manifest.counts.text_bytes,
        vocabulary=_vocabulary_change(previous.path, new.path),
        shrank=_shrinkage(previous.manifest.counts, counts),
    )


def _shrinkage(before: Counts, now: Counts) -> str | None:
    """Say what fell by more than MAX_FALL, if anything did."""
    measures = {"articles": (before.articles, now.articles), "bytes of text": (before.text_bytes, now.text_bytes)}
    falls = []
    for name, (old, new) in measures.items():
        if new < (1 - MAX_FALL) * old:
            falls.append(f"{name} fell by {1 - new / old:.0%}, from {old:,} to {new:,}")
    return " and ".join(falls) or None


def _ids_and_text_hashes(release: Release) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    ids, hashes = [np.empty(0, np.int64)], [np.empty(0, np.int64)]  # an empty corpus has no row groups
    for shard in release.shards():
        for group in row_groups(shard, ["id", "text"]):
            texts = group["text"].cast(pa.binary()).to_pylist()
            ids.append(group["id"].to_numpy())
            hashes.append(np.fromiter(map(zlib.crc32, texts), np.int64))
    return np.concatenate(ids), np.concatenate(hashes)


def _vocabulary_change(previous: Path, new: Path) -> VocabularyChange | None:
    paths = [release / "tokenizer" / "tokenizer.json" for release in (previous, new)]
    if not all(path.exists() for path in paths):
        return None
    old, now = (Tokenizer.from_file(str(path)).get_vocab() for path in paths)
    return VocabularyChange(
        entries=len(now),
        new_tokens=len(now.keys() - old.keys()),
        moved_ids=sum(token in old and old[token] != number for token, number in now.items()),
    )
