"""The select step: each article that was chosen goes to its split."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from zhcorpus.corpus.schema import IMAGES, PART_COLUMNS, PARTS, SPLITS, is_validation, published_schema
from zhcorpus.io.parquet import open_writer, row_groups


@dataclass(frozen=True)
class SelectCounts:
    train: int  # articles
    validation: int
    characters: int
    text_bytes: int
    lengths: dict[int, int]  # articles, by the power of two at or below their length
    parts: dict[str, int]  # in Markdown, the characters of prose, lists, tables and infoboxes
    beside_text: dict[str, int]  # links and Wikidata ids, and in Markdown images and captions


def read_chosen(path: Path) -> NDArray[np.int64]:
    """Return the ids of the articles that stay, in order."""
    return np.sort(pq.read_table(path)["id"].to_numpy())


def chosen_articles(
    clean: Path, chosen: NDArray[np.int64], columns: list[str] | None = None
) -> Iterator[tuple[str, pa.Table]]:
    """Yield the articles of a shard that stay, some at a time, with their split. `columns` must hold `id`."""
    for group in row_groups(clean, columns):
        ids = group["id"].to_numpy()
        kept = np.searchsorted(chosen, ids, "right") > np.searchsorted(chosen, ids, "left")
        validation = is_validation(ids)
        for split, rows in zip(SPLITS, (kept & ~validation, kept & validation), strict=True):
            if rows.any():
                yield split, group.filter(rows)


def select_shard(clean: Path, chosen: Path, out: Path) -> SelectCounts:
    """Write `train.parquet` and `validation.parquet`, and return their sizes."""
    sizes: Counter[str] = Counter()
    lengths: Counter[int] = Counter()
    parts: Counter[str] = Counter()
    beside_text: Counter[str] = Counter()
    schema = published_schema(pq.read_schema(clean))
    with ExitStack() as stack:
        writers = {split: stack.enter_context(open_writer(out / f"{split}.parquet", schema)) for split in SPLITS}
        for split, articles in chosen_articles(clean, read_chosen(chosen)):
            writers[split].write_table(articles.select(schema.names))
            characters = articles["characters"].to_numpy()
            sizes[split] += len(articles)
            sizes["characters"] += int(characters.sum())
            sizes["text_bytes"] += pc.sum(pc.binary_length(articles["text"])).as_py()
            lengths.update((2 ** np.log2(characters).astype(int)).tolist())
            beside_text.update(_beside_text(articles))
            for part, column in zip(PARTS, PART_COLUMNS, strict=True):
                if column.name in articles.column_names:
                    parts[part] += pc.sum(articles[column.name]).as_py()
    return SelectCounts(
        sizes["train"], sizes["validation"], sizes["characters"], sizes["text_bytes"], lengths, parts, beside_text
    )


def _beside_text(articles: pa.Table) -> dict[str, int]:
    counts = {
        "links": len(pc.list_flatten(articles["links"])),
        "wikidata_ids": pc.count(articles["wikidata_id"]).as_py(),
    }
    if IMAGES.name in articles.column_names:
        captions = pc.struct_field(pc.list_flatten(articles[IMAGES.name]), "caption")
        counts |= {"images": len(captions), "captions": int(np.count_nonzero(pc.binary_length(captions)))}
    return counts
