"""The columns of the corpus, and which split an article belongs to."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

SCHEMA = pa.schema(
    {
        "id": pa.int64(),
        "url": pa.string(),
        "title": pa.string(),
        "text": pa.string(),
        "revision_id": pa.int64(),
        "timestamp": pa.timestamp("ms", "UTC"),
        "categories": pa.list_(pa.string()),
    }
)
SPLITS = ("train", "validation")
_ONE_IN = 200


def is_validation(ids: NDArray[np.int64]) -> NDArray[np.bool_]:
    """A hash of the page id (SplitMix64) decides, so that an article stays in its split from month to month."""
    mixed = ids.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray((mixed ^ (mixed >> np.uint64(31))) % np.uint64(_ONE_IN) == 0)
