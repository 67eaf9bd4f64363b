"""The choose step: which articles to leave out, and why. It looks at all shards together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from zhcorpus.corpus.families import Ids, find_families
from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.parquet import row_groups
from zhcorpus.script.converters import converter

CHOSEN = "chosen.parquet"
_FAMILIES_NAMED, _EXAMPLES = 20, 3
_SCHEMA = pa.schema({"id": pa.int64(), "hash": pa.binary(16), "characters": pa.int32(), "is_excluded": pa.bool_()})


@dataclass(frozen=True)
class Filters:
    """These are the settings of the same names."""

    variant: str = "zh-cn"
    min_chars: int | None = None
    exclude_category: Sequence[str] = ()
    max_similar: int | None = None


@dataclass(frozen=True)
class ThinnedFamily:
    articles: int
    examples: list[str]  # titles


@dataclass(frozen=True)
class ChooseCounts:
    dropped: dict[str, int]  # articles, by reason
    families: list[ThinnedFamily]  # the largest


def choose_articles(shards: Sequence[Path], sketches: Sequence[Path], filters: Filters, out: Path) -> ChooseCounts:
    """Write the ids of the articles that stay. Each rule sees only those that the rules before it have left."""
    articles = _read_articles(shards, filters)
    dropped = {}

    def drop(reason: str, unwanted: NDArray[np.bool_]) -> pa.Table:
        dropped[reason] = int(unwanted.sum())
        return articles.filter(~unwanted)

    articles = drop("too_short", articles["characters"].to_numpy() < (filters.min_chars or 0))
    articles = drop("excluded_category", articles["is_excluded"].to_numpy())
    articles = drop("duplicate", _repeats_an_earlier_text(articles))
    ids = articles["id"].to_numpy()
    families = []
    if filters.max_similar:
        families = [family for family in find_families(sketches, ids) if len(family) > filters.max_similar]
    surplus = [np.empty(0, np.int64), *(family[filters.max_similar :] for family in families)]
    articles = drop("similar", np.isin(ids, np.concatenate(surplus)))
    pq.write_table(articles.select(["id"]), out / CHOSEN)
    return ChooseCounts(dropped, _described(families[:_FAMILIES_NAMED], shards))


def _read_articles(shards: Sequence[Path], filters: Filters) -> pa.Table:
    """What the rules need to know of each article, in the order of the ids."""
    # The categories are converted, so a pattern is tried in the corpus's script too.
    spellings = [*filters.exclude_category, *map(converter(filters.variant), filters.exclude_category)]
    patterns = [re.compile(pattern) for pattern in dict.fromkeys(spellings)]
    parts = [_SCHEMA.empty_table()]
    for shard in shards:
        for group in row_groups(shard, ["id", "hash", "characters", "categories"]):
            is_excluded = _has_category(group["categories"], patterns)
            parts.append(pa.table([*group.columns[:3], is_excluded], schema=_SCHEMA))
    articles = pa.concat_tables(parts).sort_by("id")
    ids = articles["id"].to_numpy()
    twice = ids[1:][ids[1:] == ids[:-1]]
    if len(twice):
        raise ZhcorpusError(f"Page {twice[0]} is in the dump twice: its parts overlap, or are of two dates.")
    return articles


def _has_category(categories: pa.ChunkedArray, patterns: Sequence[re.Pattern[str]]) -> NDArray[np.bool_]:
    found = np.zeros(len(categories), np.bool_)
    if patterns:
        for row, names in enumerate(categories.to_pylist()):
            found[row] = any(pattern.search(name) for pattern in patterns for name in names)
    return found


def _repeats_an_earlier_text(articles: pa.Table) -> NDArray[np.bool_]:
    order = pc.sort_indices(articles["hash"])  # The sort is stable, so of equal texts the lowest id comes first.
    hashes = articles["hash"].take(order)
    repeats = np.zeros(len(articles), np.bool_)
    repeats[order.to_numpy()[1:]] = pc.equal(hashes[1:], hashes[:-1]).to_numpy()
    return repeats


def _described(families: Sequence[Ids], shards: Sequence[Path]) -> list[ThinnedFamily]:
    if not families:
        return []
    wanted = np.concatenate([family[:_EXAMPLES] for family in families])
    titles = {}
    for shard in shards:
        for group in row_groups(shard, ["id", "title"]):
            for row in group.filter(np.isin(group["id"].to_numpy(), wanted)).to_pylist():
                titles[row["id"]] = row["title"]
    return [ThinnedFamily(len(family), [titles[page_id] for page_id in family[:_EXAMPLES]]) for family in families]
