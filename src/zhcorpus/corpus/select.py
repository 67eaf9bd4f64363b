"""The select step: duplicates are removed, and each article goes to its split."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from zhcorpus.corpus.schema import PART_COLUMNS, PARTS, SPLITS, is_validation, published_schema
from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.parquet import open_writer, row_groups


def find_duplicates(shards: Sequence[Path]) -> list[list[int]]:
    """For each shard, the ids of the articles to drop because an article with a lower id has the same text."""
    parts = [
        group.append_column("shard", pa.repeat(number, group.num_rows))
        for number, shard in enumerate(shards)
        for group in row_groups(shard, ["id", "hash"])
    ]
    duplicates: list[list[int]] = [[] for _ in shards]
    if not parts:
        return duplicates
    table = pa.concat_tables(parts).sort_by([("hash", "ascending"), ("id", "ascending")])
    ids, counts = np.unique(table["id"].to_numpy(), return_counts=True)
    if counts.max() > 1:
        raise ZhcorpusError(
            f"Page {ids[counts.argmax()]} is in the dump twice: its parts overlap, or are of two dates."
        )
    repeats_the_row_before = pc.equal(table["hash"][1:], table["hash"][:-1])
    for row in table[1:].filter(repeats_the_row_before).sort_by("id").to_pylist():
        duplicates[row["shard"]].append(row["id"])
    return duplicates


def select_shard(clean: Path, duplicates: Sequence[int], out: Path) -> dict[str, Any]:
    """Write `train.parquet` and `validation.parquet`, and return their sizes."""
    sizes: Counter[str] = Counter()
    lengths: Counter[int] = Counter()  # articles, by the power of two at or below their length
    parts: Counter[str] = Counter()
    schema = published_schema(pq.read_schema(clean))
    with ExitStack() as stack:
        writers = [stack.enter_context(open_writer(out / f"{split}.parquet", schema)) for split in SPLITS]
        for group in row_groups(clean):
            ids = group["id"].to_numpy()
            kept, validation = ~np.isin(ids, duplicates), is_validation(ids)
            for split, writer, chosen in zip(SPLITS, writers, (kept & ~validation, kept & validation), strict=True):
                if chosen.any():
                    writer.write_table(group.select(schema.names).filter(chosen))
                sizes[split] += int(chosen.sum())
            characters = group["characters"].to_numpy()[kept]
            sizes["characters"] += int(characters.sum())
            sizes["text_bytes"] += int(pc.binary_length(group["text"]).to_numpy()[kept].sum())
            lengths.update((2 ** np.log2(characters).astype(int)).tolist())
            for part, column in zip(PARTS, PART_COLUMNS, strict=True):
                if column.name in group.column_names:
                    parts[part] += int(group[column.name].to_numpy()[kept].sum())
    return {"sizes": sizes, "lengths": lengths, "parts": parts, "dropped": {"duplicate": len(duplicates)}}
