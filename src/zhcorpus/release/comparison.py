"""How a new release differs from the one before it."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from tokenizers import Tokenizer

from zhcorpus.io.parquet import row_groups
from zhcorpus.release.store import Release

MAX_FALL = 0.15


def compare(new: Release, counts: dict[str, Any], previous: Release) -> dict[str, Any]:
    """`new` has its corpus and tokenizer, but no manifest yet."""
    (old_ids, old_texts), (ids, texts) = _fingerprints(previous), _fingerprints(new)
    _, in_old, in_new = np.intersect1d(old_ids, ids, assume_unique=True, return_indices=True)
    before = previous.manifest["counts"]
    falls = [
        f"{name} fell by {1 - counts[key] / before[key]:.0%}, from {before[key]:,} to {counts[key]:,}"
        for key, name in (("articles", "articles"), ("text_bytes", "bytes of text"))
        if counts[key] < (1 - MAX_FALL) * before[key]
    ]
    return {
        "previous": previous.path.name,
        "added": len(ids) - len(in_new),
        "changed": int((old_texts[in_old] != texts[in_new]).sum()),
        "removed": len(old_ids) - len(in_old),
        "text_bytes_change": counts["text_bytes"] - before["text_bytes"],
        "vocabulary": _vocabulary_change(previous.path, new.path),
        "shrank": " and ".join(falls) or None,
    }


def _fingerprints(release: Release) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    ids, texts = [], []
    for group in (group for shard in release.shards() for group in row_groups(shard, ["id", "text"])):
        ids.append(group["id"].to_numpy())
        texts.append(np.fromiter(map(zlib.crc32, group["text"].cast(pa.binary()).to_pylist()), np.int64))
    return np.concatenate(ids), np.concatenate(texts)


def _vocabulary_change(previous: Path, new: Path) -> dict[str, int] | None:
    paths = [release / "tokenizer" / "tokenizer.json" for release in (previous, new)]
    if not all(path.exists() for path in paths):
        return None
    old, now = (Tokenizer.from_file(str(path)).get_vocab() for path in paths)
    return {
        "entries": len(now),
        "new_tokens": len(now.keys() - old.keys()),
        "moved_ids": sum(token in old and old[token] != number for token, number in now.items()),
    }
