"""What commit 3f8417c stored must open in every later version.

That commit made `format-1/` from the bundled sample, copied to a name with a date so that it is no trial:
`zhcorpus run --dump zhwiki-20261101-sample.xml --vocab-size 600`. Never make it anew.
"""

import json
import shutil
from importlib.resources import files
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from support.commands import call, manifest
from transformers import AutoTokenizer

NAME = "2026-11-01-9d3bef"


@pytest.fixture
def old(tmp_path):
    wiki = tmp_path / "data" / "zhwiki"
    shutil.copytree(Path(__file__).with_name("format-1"), wiki)
    (wiki / "latest").symlink_to(NAME)
    return wiki / NAME


def test_it_is_listed_and_verified(old, capsys):
    status, listed = call(capsys, "releases", "list", "--data-dir", old.parents[1])
    assert (status, listed.splitlines()[1].split()) == (
        0,
        [f"zhwiki/{NAME}", "10", "3.2", "kB", "zh-cn", "text", "600", "latest"],
    )
    assert call(capsys, "releases", "verify", old) == (0, f"{old}: intact\n")


def test_it_is_exported_whole(old, capsys, tmp_path):
    assert call(capsys, "export", old, tmp_path / "all.jsonl")[0] == 0
    rows = [json.loads(line) for line in (tmp_path / "all.jsonl").read_text("utf-8").splitlines()]
    assert list(rows[0]) == ["id", "url", "title", "text", "revision_id", "timestamp", "categories"]
    assert (len(rows), sum(len(row["text"]) for row in rows)) == (10, 1303)


def test_it_is_encoded_with_its_own_tokenizer(old, capsys, tmp_path):
    assert call(capsys, "tokenizer", "encode", old, old, "--out", tmp_path / "ids")[0] == 0
    rows = pq.read_table(next((tmp_path / "ids").glob("train*.parquet"))).to_pylist()
    texts = pq.read_table(next((old / "corpus").glob("train*.parquet")))["text"].to_pylist()
    tokenizer = AutoTokenizer.from_pretrained(old / "tokenizer")
    assert [tokenizer.decode(row["input_ids"], skip_special_tokens=True) for row in rows] == texts


def test_the_next_month_is_compared_with_it_and_becomes_latest(old, corpus, tmp_path):
    december = tmp_path / "zhwiki-20261201-sample.xml"
    december.write_bytes(files("zhcorpus.dump").joinpath("sample.xml").read_bytes())
    new = corpus(dump=december, vocab_size=600)
    assert manifest(new)["comparison"]["previous"] == NAME
    assert manifest(new)["comparison"]["removed"] == 0
    assert (old.parent / "latest").resolve() == new
    assert manifest(new).keys() >= manifest(old).keys()
