"""The time and memory of choosing among 1.5 million articles with --max-similar: `families.py`.

The sketches are random. Half of them are in 300 families, and differ from their family's in a tenth of their hashes.
"""

import multiprocessing
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from zhcorpus.corpus.choose import Filters, choose_articles
from zhcorpus.corpus.sketch import SKETCH_LENGTH

SHARDS, ROWS, FAMILIES = 100, 15_000, 300


def write_shards(folder: Path) -> None:
    """Each file has the columns of both convert and sketch."""
    generator = np.random.default_rng(1)
    founders = generator.integers(0, 1 << 16, (FAMILIES, SKETCH_LENGTH), np.uint16)
    for number in range(SHARDS):
        sketches = generator.integers(0, 1 << 16, (ROWS, SKETCH_LENGTH), np.uint16)
        is_inherited = (generator.random(sketches.shape) < 0.9) & (np.arange(ROWS) % 2 == 0)[:, None]
        sketches = np.where(is_inherited, founders[generator.integers(0, FAMILIES, ROWS)], sketches)
        columns = {
            "id": np.arange(ROWS) + number * ROWS,
            "title": ["雾溪"] * ROWS,
            "hash": pa.array([generator.bytes(16) for _ in range(ROWS)], pa.binary(16)),
            "characters": np.full(ROWS, 500, np.int32),
            "categories": [["河流"]] * ROWS,
            "words": np.full(ROWS, 100, np.int32),
            "sketch": [row.tobytes() for row in sketches],
        }
        pq.write_table(pa.table(columns), folder / f"{number}.parquet")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        writer = multiprocessing.Process(target=write_shards, args=(folder,))  # Its memory is not to be counted.
        writer.start()
        writer.join()
        shards, started = sorted(folder.glob("*.parquet")), time.perf_counter()
        dropped = choose_articles(shards, shards, Filters(max_similar=10), folder).dropped["similar"]
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{dropped:,} dropped in {time.perf_counter() - started:.0f} s, with {gigabytes:.2f} GB")


if __name__ == "__main__":
    main()
