"""How long `zhcorpus show` takes on a whole wiki: `showing.py FOLDER`.

The first call fills FOLDER with a data directory: the sample's real release and work files, and before them 200 shards
of invented pages, written directly. These have zhwiki's numbers of titles, and tiny texts.
Each time is the median of three.
"""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from processes import ZHCORPUS, cost_of

from zhcorpus.corpus.index import LIBRARY
from zhcorpus.corpus.title_keys import TITLE_KEYS
from zhcorpus.dump.dropped import DROPPED, DROPPED_SCHEMA
from zhcorpus.dump.read.extract import ARTICLES, TITLES
from zhcorpus.io.parquet import open_writer
from zhcorpus.release.store import Release, find_release
from zhcorpus.steps.release_work import ReleaseWork

SHARDS, ARTICLES_A_SHARD, ROUNDS = 200, 7_500, 3
ROW_GROUPS = 5  # A real shard's articles fill several.
QUESTIONS = {
    "A title": ["霧溪鎮"],
    "The same, with `--html`": ["霧溪鎮", "--html", "{folder}/page.html"],
    "A title in the other script": ["林远舟"],
    "A redirect": ["雾溪镇"],
    "An id": ["id:1"],
    "A page that was dropped": ["嵐 (消歧義)"],
    "An unknown title, with near ones": ["雾溪的镇子"],
}


def invented_titles(chance: np.random.Generator, count: int) -> pa.Array:
    """Each has 3 to 12 of 3,000 characters."""
    codes = chance.integers(0x4E00, 0x4E00 + 3000, (count, 12), np.uint32)
    codes[np.arange(12) >= chance.integers(3, 13, (count, 1))] = 0
    return pa.array(codes.view("U12").ravel().tolist())


def write(path: Path, columns: dict[str, object], row_groups: int = 1) -> None:
    table = pa.table(columns)
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_writer(path, table.schema) as writer:
        writer.write_table(table, row_group_size=max(len(table) // row_groups, 1))


def add_shard(number: int, folder: Path, shard: Path, library: sqlite3.Connection) -> None:
    """For each article, a shard has one redirect and one page of another namespace."""
    count = ARTICLES_A_SHARD
    ids = 1000 + 3 * count * number + np.arange(3 * count)
    titles = invented_titles(np.random.default_rng(number), 3 * count)
    articles, redirects = titles[:count], titles[count : 2 * count]
    others = pc.binary_join_element_wise("Category:", titles[2 * count :], "")
    texts = pc.binary_join_element_wise(articles, "是一个条目。", "")
    write(folder / TITLES, {"id": ids, "title": pa.concat_arrays([articles, redirects, others])})
    keys = np.random.default_rng(number).integers(0, 2**32, len(ids), np.uint32)
    write(folder / TITLE_KEYS, {"key": keys})
    write(folder / ARTICLES, {"id": ids[:count], "title": articles, "text": texts}, ROW_GROUPS)
    reasons = ["redirect"] * count + ["other_namespace"] * count
    write(folder / DROPPED, {"id": ids[count:], "reason": reasons, "detail": pa.concat_arrays([articles, articles])})
    write(folder / "clean" / DROPPED, DROPPED_SCHEMA.empty_table().to_pydict() | {"id": pa.array([], pa.int64())})
    aliases = pa.ListArray.from_arrays(np.arange(count + 1, dtype=np.int32), redirects)
    urls = pc.binary_join_element_wise("https://zh.wikipedia.org/wiki/", articles, "")
    write(shard, {"id": ids[:count], "url": urls, "title": articles, "text": texts, "aliases": aliases}, ROW_GROUPS)
    library.executemany("INSERT INTO redirects VALUES (?, ?)", zip(redirects.tolist(), articles.tolist(), strict=True))


def enlarge(release: Release) -> None:
    work = ReleaseWork.read(release)
    assert work
    top = work.library.parents[1]
    folders = [top / "invented" / str(number) for number in range(SHARDS)]
    names = [f"corpus/train-invented-{number:05}.parquet" for number in range(SHARDS)]
    with closing(sqlite3.connect(work.library / LIBRARY)) as library, library:
        library.execute("PRAGMA cache_size = -200000")
        for number, (folder, name) in enumerate(zip(folders, names, strict=True)):
            add_shard(number, folder, release.path / name, library)
        hashes = np.frombuffer(library.execute("SELECT titles FROM wiki").fetchone()[0], "<u8")
        more = np.random.default_rng(0).integers(0, 2**64, 3 * SHARDS * ARTICLES_A_SHARD, np.uint64)
        library.execute("UPDATE wiki SET titles = ?", [np.sort(np.concatenate([hashes, more])).tobytes()])
    clean = [folder / "clean" for folder in folders]
    work.model_copy(update={"raw": folders + work.raw, "clean": clean + work.clean}).write(release, top)
    manifest = json.loads((release.path / "manifest.json").read_bytes())
    manifest["files"] = {name: {"sha256": "", "size": 0} for name in names} | manifest["files"]
    (release.path / "manifest.json").write_text(json.dumps(manifest))


def main(folder: Path) -> None:
    data = folder / "data"
    if not data.exists():
        cost_of([*ZHCORPUS, "run", "--sample", "--no-train", "--data-dir", data])
        enlarge(find_release("latest", data))
    print("| `zhcorpus show` | Wall | CPU |\n|---|--:|--:|")
    for name, words in QUESTIONS.items():
        command = [*ZHCORPUS, "show", "--data-dir", data, *(word.format(folder=folder) for word in words)]
        if name.startswith("An unknown"):
            command = ["sh", "-c", '"$@" 2>&1 | grep -q "Near titles"', "sh", *command]
        costs = [cost_of(command) for _ in range(ROUNDS)]
        wall, cpu = median(cost.wall for cost in costs), median(cost.cpu for cost in costs)
        print(f"| {name} | {wall:.1f} s | {cpu:.1f} s |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
