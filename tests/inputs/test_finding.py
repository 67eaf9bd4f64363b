"""Folders, pipes and releases as inputs."""

import gzip
import json
import shutil
import subprocess
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.chats import SHAPES, write_lines
from support.commands import call
from support.releases import make_release

from zhcorpus import ZhcorpusError
from zhcorpus import tokenizer as tools
from zhcorpus.inputs.finding import open_inputs, with_columns_checked
from zhcorpus.inputs.reading import documents
from zhcorpus.settings import Settings, TextOptions
from zhcorpus.steps.user_files import checksums_of_user_files


def read(*paths, **options):
    with open_inputs(paths, TextOptions(**options)) as inputs:
        return [list(documents(source.train, source.options)) for source in inputs]


@contextmanager
def piped(path):
    """The name that a shell gives to `<(cat path)`."""
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as process:
        yield f"/dev/fd/{process.stdout.fileno()}"


@pytest.fixture
def release(tmp_path):
    return make_release(tmp_path, no_train=True).path


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "texts"
    write_lines(root / "AA" / "wiki_00", [{"text": "書一"}])
    write_lines(root / "b.jsonl", [{"instruction": "書二", "output": "書三"}])
    (root / "c.txt.gz").write_bytes(gzip.compress("書四".encode()))
    for name in ("README.md", "LICENSE", ".hidden.txt", "dataset_info.json", "cover.png"):
        (root / name).write_text("no")
    (root / "AA" / "loop").symlink_to(root)
    return root


def test_a_folder_gives_its_data_files_in_order(folder):
    assert read(folder) == [["書一", "書二\n書三", "書四"]]


def test_files_that_are_passed_over_are_named(folder, byte_tokenizer, capsys):
    status, said = call(capsys, "tokenizer", "compare", byte_tokenizer, "--text", folder)
    assert status == 0 and f"Passed over 4 of the files in {folder}, such as LICENSE, README.md, cover.png." in said


def test_a_folder_is_converted_into_a_new_one(folder, tmp_path, capsys):
    assert call(capsys, "convert", folder, tmp_path / "out")[0] == 0
    assert read(tmp_path / "out") == [["书一", "书二\n书三", "书四"]]
    status, said = call(capsys, "convert", folder, folder)
    assert status == 1 and "must be a new or empty one" in said


def test_a_folder_that_holds_releases_is_not_read_as_text(release):
    with pytest.raises(ZhcorpusError, match="holds the release"):
        read(release.parents[1])


def test_a_release_keeps_its_own_column_beside_other_files(release, tmp_path):
    other = write_lines(tmp_path / "other.jsonl", [{"title": "甲"}])
    chats = write_lines(tmp_path / "chats.jsonl", [SHAPES["alpaca"]])
    assert read(release, other, chats, text_column="title") == [*read(release), ["甲"], *read(chats)]
    assert read(release, other, text_column=["text", "title"]) == [*read(release), ["甲"]]
    assert read(release) != read(release, text_column="title")


def test_a_column_that_no_file_has_is_refused(tmp_path, capsys):
    path = write_lines(tmp_path / "in.jsonl", [{"question": "甲"}, {"question": "乙", "answer": "丙"}])
    columns = ("--text-column", "question", "--text-column")
    assert call(capsys, "convert", path, tmp_path / "out.jsonl", *columns, "answer")[0] == 0
    status, said = call(capsys, "train", path, "--out", tmp_path / "out", *columns, "anwser")
    assert status == 1 and "no column 'anwser', only ['question', 'answer']" in said


def test_a_named_column_is_never_ignored(release, prose, byte_tokenizer, tmp_path, capsys):
    (tmp_path / "in.csv").write_text("id,body\n1,書\n", "utf-8")
    pq.write_table(pa.table({"id": [1], "body": ["書"]}), tmp_path / "in.parquet")
    for inputs, named, there in [
        ([prose], ["content"], "['text']"),
        ([release], ["content"], "['id', 'url', 'title', 'text',"),
        ([release, prose], ["content"], "['text']"),
        ([tmp_path / "in.csv", prose], ["content"], "['id', 'body', 'text']"),
        ([tmp_path / "in.parquet"], ["body", "content"], "['id', 'body']"),
    ]:
        columns = [f"--text-column={name}" for name in named]
        for command in ("train",), ("tokenizer", "encode", byte_tokenizer):
            status, said = call(capsys, *command, *inputs, *columns, "--out", tmp_path / "out")
            assert status == 1 and f"no column 'content', only {there}" in said
    assert "no column 'body'" in call(capsys, "convert", prose, tmp_path / "out.txt", "--text-column", "body")[1]
    with pytest.raises(ZhcorpusError, match="--text-column names a column of --extra-text"):
        with_columns_checked([], TextOptions(text_column="body"))


def test_convert_reads_a_pipe_as_the_other_commands_do(tmp_path, capsys):
    with piped(write_lines(tmp_path / "in.jsonl", [{"file": "書.png", "text": "書"}])) as pipe:
        assert call(capsys, "convert", pipe, tmp_path / "out.jsonl") == (0, "")
    assert json.loads((tmp_path / "out.jsonl").read_bytes()) == {"file": "書.png", "text": "书"}


def test_a_pipe_gives_what_its_file_does(prose, byte_tokenizer, tmp_path):
    lines = write_lines(tmp_path / "in.jsonl", [{"text": line} for line in prose.read_text("utf-8").split("\n")])
    with piped(prose) as pipe:
        tools.train([pipe], out=tmp_path / "out", settings=tools.TrainSettings(vocab_size=700, level="byte"))
    assert (tmp_path / "out/tokenizer.json").read_bytes() == (byte_tokenizer / "tokenizer.json").read_bytes()
    with piped(lines) as pipe:
        through_pipe = tools.compare([byte_tokenizer, tmp_path / "out"], [pipe])
    (from_file,) = tools.compare([byte_tokenizer], [lines]).values()
    assert [figures.tokens for figures in through_pipe.values()] == [from_file.tokens] * 2


@pytest.mark.parametrize("option", ["extra_text", "rules", "chat_template"])
def test_a_run_refuses_a_pipe(prose, option):
    with piped(prose) as pipe, pytest.raises(ZhcorpusError, match="is a pipe"):
        checksums_of_user_files(Settings(**{option: pipe}))


@pytest.mark.parametrize("within", ["", "corpus"])
def test_a_release_with_a_shard_missing_is_refused(release, byte_tokenizer, tmp_path, capsys, within):
    (release / "corpus/validation-00000-of-00001.parquet").unlink(missing_ok=True)
    next((release / "corpus").glob("train-*")).rename(release / "corpus/train-00001-of-00002.parquet")
    source, out = release / within, tmp_path / "out"
    for command in (
        ("train", source, "--out", out),
        ("tokenizer", "encode", byte_tokenizer, source, "--out", out),
        ("tokenizer", "extend", byte_tokenizer, source, "--new-tokens", 9, "--out", out),
        ("tokenizer", "compare", byte_tokenizer, "--text", source),
        ("export", source, tmp_path / "out.txt"),
    ):
        status, said = call(capsys, *command)
        assert status == 1 and "is damaged (corpus/" in said, command


def test_a_copied_corpus_with_a_shard_missing_is_refused(release, tmp_path):
    copy = shutil.copytree(release / "corpus", tmp_path / "copy")
    assert read(copy) == read(release)
    next(copy.glob("train-*")).rename(copy / "train-00001-of-00002.parquet")
    with pytest.raises(ZhcorpusError, match="only 1 of its 2 train shards"):
        read(copy)


def test_compare_has_a_row_for_each_input(prose, folder, byte_tokenizer, chat_tokenizer, capsys):
    for name in ("README.md", "LICENSE", "dataset_info.json", "cover.png"):
        (folder / name).unlink()
    command = ("tokenizer", "compare", byte_tokenizer, chat_tokenizer, "--text", prose, "--text", folder)
    rows = [line.split()[:2] for line in call(capsys, *command)[1].splitlines()[1:5]]
    assert rows == [[str(name), str(text)] for text in (prose, folder) for name in (byte_tokenizer, chat_tokenizer)]
    whole, _ = json.loads(call(capsys, *command, "--json")[1])
    assert whole["tokens"] == sum(part["tokens"] for part in whole["inputs"])
    assert (whole["inputs"][1]["input"], whole["inputs"][1]["documents"]) == (str(folder), 3)
