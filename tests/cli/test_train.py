import gzip
import json

import pytest
from support.commands import call


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("a.jsonl", b'{"text": "a"}\n{"text": ', "Line 2 of"),
        ("a.jsonl", b'{"body": "a"}', "no column 'text', only ['body']"),
        ("a.jsonl", b'{"text": 1}', "holds int"),
        ("a.parquet", b"PAR1", "damaged"),
        ("a.txt.gz", gzip.compress(b"a" * 99, mtime=0)[:-9], "damaged"),
        ("a.txt", b"", "no text"),
    ],
)
def test_bad_text_is_named(tmp_path, capsys, name, content, fault):
    (tmp_path / name).write_bytes(content)
    code, said = call(capsys, "train", tmp_path / name, "--out", tmp_path / "out")
    assert code == 1 and fault in said and name in said
    assert not (tmp_path / "out").exists()


def test_a_small_text_gives_a_smaller_vocabulary_and_says_so(prose, tmp_path, capsys):
    assert "too small for 40,960 entries" in call(capsys, "train", prose, "--out", tmp_path)[1]


def test_train_writes_a_tokenizer_and_the_line_that_loads_it(prose, tmp_path, capsys):
    status, said = call(capsys, "train", prose, "--out", tmp_path, "--vocab-size", 900, "--train-share", 0.5)
    assert status == 0 and "900 entries" in said and "--train-share 0.5 repeats this" in said
    assert f"AutoTokenizer.from_pretrained({str(tmp_path)!r})" in said
    assert len(json.loads((tmp_path / "tokenizer.json").read_bytes())["model"]["vocab"]) == 900
