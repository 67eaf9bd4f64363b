import gzip
import hashlib
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.stubs import families

from zhcorpus import ZhcorpusError
from zhcorpus.corpus.choose import CHOSEN, Filters, choose_articles
from zhcorpus.corpus.sketch import SKETCHES, sketch_shard, wording


def article(page_id, text, title="題", categories=("類",)):
    digest = hashlib.md5(text.encode()).digest()
    return {
        "id": page_id,
        "title": title,
        "text": text,
        "hash": digest,
        "characters": len(text),
        "categories": categories,
    }


def choose(folder, shards, **filters):
    """The ids that stay, and the summary."""
    paths = []
    for number, rows in enumerate(shards):
        paths.append(folder / str(number) / "clean.parquet")
        paths[-1].parent.mkdir(parents=True)
        pq.write_table(pa.Table.from_pylist(rows), paths[-1])
        sketch_shard(paths[-1], paths[-1].parent)
    summary = choose_articles(paths, [path.with_name(SKETCHES) for path in paths], Filters(**filters), folder)
    return pq.read_table(folder / CHOSEN)["id"].to_pylist(), summary


def test_of_equal_texts_the_lowest_id_stays_whichever_shard_has_it(tmp_path):
    shards = [[article(9, "甲"), article(5, "乙"), article(7, "甲")], [article(2, "甲"), article(8, "乙")]]
    assert choose(tmp_path, shards)[0] == [2, 5]


def test_a_page_in_two_shards_is_refused(tmp_path):
    with pytest.raises(ZhcorpusError, match="Page 5 is in the dump twice"):
        choose(tmp_path, [[article(5, "甲")], [article(5, "乙")]])


def test_an_excluded_article_does_not_take_its_duplicate_with_it(tmp_path):
    rows = [article(1, "甲乙", categories=["小行星帶"]), article(2, "甲乙"), article(3, "甲")]
    ids, summary = choose(tmp_path, [rows], variant="zh-tw", exclude_category=["行星带"], min_chars=2)
    assert (ids, summary.dropped) == ([2], {"too_short": 1, "excluded_category": 1, "duplicate": 0, "similar": 0})


def test_with_no_article_to_sketch_there_is_no_family(tmp_path):
    assert choose(tmp_path, [[article(1, "甲")]], max_similar=1)[0] == [1]


def test_names_and_numbers_are_no_part_of_the_wording():
    expected = ["是", "镇", "下辖", "的", "行政村", "人口", "人"]
    assert wording("幸福村", "幸福村（Xingfu）是河北嵐雾镇下轄的一個行政村，人口三百一十人。") == expected
    assert wording("Mistbrook", "Mistbrook is a river in Lan, 37 km long.") == ["is", "a", "river", "in", "km", "long"]


def stubs(first_id):
    return [article(n, text, title) for n, (title, text) in enumerate((s for f in families(300) for s in f), first_id)]


def test_three_families_are_thinned_in_the_same_way_however_they_lie_in_shards(tmp_path):
    rows = stubs(0)
    ids, summary = choose(tmp_path / "one", [rows], max_similar=5)
    assert summary.dropped["similar"] >= 0.95 * (900 - 15)
    assert {0, 4, 300, 304, 600, 604} <= set(ids)
    random.Random(1).shuffle(rows)
    assert choose(tmp_path / "three", [rows[:100], rows[100:500], rows[500:]], max_similar=5) == (ids, summary)


def test_real_articles_are_no_family(tmp_path, shared):
    with gzip.open(shared / "text/zhwiki-hans.jsonl.gz") as lines:
        real = [article(number, row["text"], row["title"]) for number, row in enumerate(map(json.loads, lines))]
    ids, _ = choose(tmp_path, [real, stubs(10_000)], max_similar=1)
    assert len([page_id for page_id in ids if page_id < 10_000]) >= len(real) - 1
