import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from zhcorpus import ZhcorpusError
from zhcorpus.corpus.schema import is_validation
from zhcorpus.corpus.select import find_duplicates


def shards(folder, *contents):
    """Each content maps the ids of a shard's articles to the hashes of their texts."""
    paths = [folder / f"{number}.parquet" for number in range(len(contents))]
    for path, hashes in zip(paths, contents, strict=True):
        pq.write_table(pa.table({"id": list(hashes), "hash": list(hashes.values())}), path)
    return paths


def test_of_equal_texts_the_lowest_id_stays_whichever_shard_has_it(tmp_path):
    assert find_duplicates(shards(tmp_path, {9: b"a", 5: b"b", 7: b"a"}, {2: b"a", 8: b"b"})) == [[7, 9], [8]]


def test_a_page_in_two_shards_is_refused(tmp_path):
    with pytest.raises(ZhcorpusError, match="Page 5 is in the dump twice"):
        find_duplicates(shards(tmp_path, {5: b"a"}, {5: b"b"}))


def test_one_article_in_200_is_for_validation():
    assert is_validation(np.arange(1_000_000)).mean() == pytest.approx(1 / 200, rel=0.05)
