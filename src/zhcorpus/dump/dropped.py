"""The file in which a step writes down each page that it leaves out. `zhcorpus show` reads it."""

from typing import NamedTuple

import pyarrow as pa

DROPPED = "dropped.parquet"
DROPPED_SCHEMA = pa.schema({"id": pa.int64(), "reason": pa.string(), "detail": pa.string()})


class DroppedPage(NamedTuple):
    """The detail is a redirect's target, an error, a length, a category, or the id of the article that is like it."""

    id: int
    reason: str  # one of `release.reasons.REASONS`
    detail: str = ""
