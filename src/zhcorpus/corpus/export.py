"""A release's corpus as one text or JSON Lines file."""

import datetime
import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io import texts
from zhcorpus.io.files import replacing
from zhcorpus.release.manifest import MANIFEST
from zhcorpus.release.store import Release


def export(release: Path, out: Path, splits: Sequence[str]) -> int:
    """Write text with a blank line after each article, or JSON Lines with every column. Return the article count."""
    kind = texts.format_of(out)
    if kind == "parquet":
        raise ZhcorpusError(f"A release is Parquet already: name {out} .txt or .jsonl.")
    if not release.is_dir():
        raise ZhcorpusError(f"{release} is not a release folder.")
    if (release / MANIFEST).exists():
        Release(release).check()
    shards = [shard for split in splits for shard in texts.input_files(release, split)]
    all_columns = kind == "jsonl"
    count = 0
    with replacing(out) as temporary, texts.create_text(temporary, out) as file:
        for batch in chain.from_iterable(texts.parquet_batches(shard, ["text"], all_columns) for shard in shards):
            count += batch.num_rows
            for row in batch.to_pylist():
                if kind == "text":
                    file.write(row["text"] + "\n\n")
                else:
                    file.write(json.dumps(row, ensure_ascii=False, default=_timestamp) + "\n")
    return count


def _timestamp(moment: datetime.datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"
