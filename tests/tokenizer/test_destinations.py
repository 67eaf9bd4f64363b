"""No command deletes or replaces a file that it did not write."""

import pytest
from support.commands import call
from support.releases import make_release
from transformers import AutoTokenizer

from zhcorpus import ZhcorpusError
from zhcorpus import tokenizer as tools


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def commands(prose, byte_tokenizer, tmp_path_factory):
    """Each command that writes a folder, without its --out."""
    ranks = tmp_path_factory.mktemp("ranks")
    tools.to_tiktoken(byte_tokenizer, out=ranks)
    return {
        "train": ("train", prose, "--vocab-size", 400),
        "wordpiece": ("train", prose, "--vocab-size", 400, "--model", "wordpiece"),
        "add-special": ("tokenizer", "add-special", byte_tokenizer, "--token", "<#>"),
        "extend": ("tokenizer", "extend", byte_tokenizer, prose, "--new-tokens", 5),
        "from-tiktoken": ("tokenizer", "from-tiktoken", ranks),
        "to-tiktoken": ("tokenizer", "to-tiktoken", byte_tokenizer),
        "encode": ("tokenizer", "encode", byte_tokenizer, prose, "--form", "packed"),
    }


def test_inputs_that_have_a_tokenizers_file_names_stay(prose, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vocab.txt").write_bytes(prose.read_bytes())
    (tmp_path / "chat_template.jinja").write_text("{{ messages[0].content }}")
    before = files_in(tmp_path)
    for _ in range(2):
        assert call(capsys, "train", "vocab.txt", "--chat-template", "chat_template.jinja", "--out", ".")[0] == 0
    assert before.items() < files_in(tmp_path).items()
    assert AutoTokenizer.from_pretrained(tmp_path).chat_template == "{{ messages[0].content }}"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((command, "tokenizer.json") for command in ("train", "add-special", "extend", "from-tiktoken")),
        *(("train", name) for name in ("tokenizer_config.json", "special_tokens_map.json", "chat_template.jinja")),
        ("wordpiece", "vocab.txt"),
        ("to-tiktoken", "tokenizer.tiktoken"),
        ("to-tiktoken", "encoding.json"),
        *(("encode", name) for name in ("train.bin", "README.md", "train-00000-of-00001.parquet")),
    ],
)
def test_someone_elses_file_is_in_the_way(commands, tmp_path, capsys, command, name):
    (tmp_path / name).write_text("{}")
    status, said = call(capsys, *commands[command], "--out", tmp_path)
    assert status == 1 and name in said and "--out" in said
    assert files_in(tmp_path) == {tmp_path / name: b"{}"}


def test_an_earlier_result_is_replaced_with_all_its_files(commands, tmp_path, capsys):
    (tmp_path / "notes.txt").touch()
    for command in ("wordpiece", "wordpiece", "train", "add-special", "to-tiktoken", "to-tiktoken", "encode"):
        assert call(capsys, *commands[command], "--out", tmp_path)[0] == 0
    assert not (tmp_path / "vocab.txt").exists()
    assert all((tmp_path / name).exists() for name in ("notes.txt", "tokenizer.json", "tokenizer.tiktoken"))


@pytest.mark.parametrize(
    ("command", "name"),
    [("train", "tokenizer_config.json"), ("to-tiktoken", "tokenizer.tiktoken"), ("encode", "train-00000.parquet")],
)
def test_a_file_of_ours_that_the_user_has_changed_stays(commands, tmp_path, capsys, command, name):
    assert call(capsys, *commands[command], "--out", tmp_path)[0] == 0
    with (tmp_path / name).open("ab") as file:
        file.write(b"\n")
    before = files_in(tmp_path)
    assert f"{name} is in the way" in call(capsys, *commands[command], "--out", tmp_path)[1]
    assert files_in(tmp_path) == before


def test_a_file_that_appears_during_the_work_stays(byte_tokenizer, prose, tmp_path):
    with pytest.raises(ZhcorpusError, match=r"README\.md is in the way"):
        tools.encode(byte_tokenizer, [prose], out=tmp_path, progress=lambda *_: (tmp_path / "README.md").touch())
    assert files_in(tmp_path) == {tmp_path / "README.md": b""}


def test_encode_replaces_its_own_files_in_the_working_directory(commands, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path.stat().st_ino
    assert call(capsys, *commands["encode"][:-1], "flat", "--out", ".")[0] == 0
    assert call(capsys, *commands["encode"], "--out", ".")[0] == 0
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["README.md", "encoded.json", "train-00000.parquet"]
    assert tmp_path.stat().st_ino == folder
    with (tmp_path / "README.md").open("a") as card:
        card.write("My notes on this data.")
    assert "README.md is in the way" in call(capsys, *commands["encode"], "--out", ".")[1]


def test_nothing_is_written_into_a_release_by_any_way(commands, chat_tokenizer, prose, tmp_path, capsys, monkeypatch):
    release = make_release(tmp_path, vocab_size=400).path
    (tmp_path / "link").symlink_to(release / "tokenizer")
    before = files_in(release)
    monkeypatch.chdir(release / "tokenizer")
    for out in (".", "new/deeper", tmp_path / "link", release.parent / "latest/corpus"):
        for command in (*commands.values(), ("tokenizer", "to-gguf", chat_tokenizer)):
            status, said = call(capsys, *command, "--out", out)
            assert status == 1 and "is in a release" in said
    assert "would damage the release" in call(capsys, "convert", prose, tmp_path / "link/vocab.txt")[1]
    assert files_in(release) == before


def test_a_gguf_file_is_replaced_only_if_it_is_ours(chat_tokenizer, tmp_path, capsys):
    command = ("tokenizer", "to-gguf", chat_tokenizer, "--out", tmp_path / "a.gguf")
    assert [call(capsys, *command)[0] for _ in range(2)] == [0, 0]
    (tmp_path / "a.gguf").write_bytes(b"GGUF" + bytes(300))
    assert "zhcorpus did not write it" in call(capsys, *command)[1]
