import gzip
import json
import signal
import threading

import pytest
from support.commands import call

from zhcorpus.tokenizer import TrainSettings, train
from zhcorpus.tokenizer.training.text import TrainingText


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("a.jsonl", b'{"text": "a"}\n{"text": ', "Line 2 of"),
        ("a.jsonl", b'{"body": "a"}', "no column 'text', only ['body']"),
        ("a.jsonl", b'{"text": 1}', "other than text"),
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


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        (("--min-frequency", 10**30), "--min-frequency: Input should be less"),
        (("--special-token", "\udcff"), "is not text in this locale's encoding"),
        (("--preset", "chat", "--model", "wordpiece"), "need --model bpe"),
    ],
)
def test_a_bad_option_is_named(prose, tmp_path, capsys, options, fault):
    status, said = call(capsys, "train", prose, "--out", tmp_path, *options)
    assert status == 1 and fault in said


@pytest.mark.parametrize("engine", ["native", "tokenizers"])
def test_a_frequency_that_no_pair_reaches_is_blamed(prose, tmp_path, capsys, engine):
    status, said = call(capsys, "train", prose, "--out", tmp_path, "--engine", engine, "--min-frequency", 10**18)
    assert status == 0 and "a lower --min-frequency" in said


@pytest.mark.parametrize("options", [{"model": "wordpiece"}, {"engine": "tokenizers"}], ids=str)
def test_ctrl_c_does_not_wait_for_tokenizers_to_finish(prose, tmp_path, monkeypatch, options):
    """The text does not end until the interrupt has been handled, and neither does the training."""
    handled, outcomes = threading.Event(), []

    def pieces(*_):
        yield "甲乙"
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        outcomes.append(handled.wait(30))

    monkeypatch.setattr(TrainingText, "pieces", pieces)
    with pytest.raises(KeyboardInterrupt):
        train([prose], out=tmp_path / "out", settings=TrainSettings(**options))
    assert not outcomes and not (tmp_path / "out").exists()
    handled.set()
