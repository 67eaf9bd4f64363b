import json

import pyarrow.parquet as pq
import pytest
from support.commands import call

from zhcorpus.tokenizer.folder import load


@pytest.fixture
def command(capsys):
    def run(*words):
        status, said = call(capsys, "tokenizer", *words)
        assert status == 0, said
        return said

    return run


def test_show_prints_bytes_and_control_characters_readably(command, byte_tokenizer):
    shown = command("show", byte_tokenizer, "龘\x1b[EOS]")
    assert "'<0xE9>' '<0xBE>' '<0x98>'" in shown and "mask     1 1 1 1 1" in shown and "龘\\x1b[EOS]" in shown


def test_compare_prints_a_table_or_json(command, byte_tokenizer, tmp_path):
    (tmp_path / "a.txt").write_text("龘a\n", encoding="utf-8")
    words = ["compare", byte_tokenizer, "--text", tmp_path / "a.txt"]
    (figures,) = json.loads(command(*words, "--json"))
    assert (
        figures.items() >= {"characters_per_token": 0.5, "round_trips": 1, "byte_tokens": 3, "entries_used": 4}.items()
    )
    *_, row, note = command(*words).splitlines()
    assert row.split()[4:6] == ["4", "-"] and note.endswith("has 2 characters, and rates need 10,000.")
    (tmp_path / "a.txt").write_text("龘a\n" * 5000, encoding="utf-8")
    assert command(*words).splitlines()[-1].split()[4:6] == ["20,000", "0.500"]


def test_add_special_prints_the_new_ids(command, byte_tokenizer, tmp_path):
    said = command("add-special", byte_tokenizer, "--token", "<#>", "--role", "cls=<CLS>", "--out", tmp_path)
    assert said.splitlines()[:2] == ["<#> is 700", "<CLS> is 701"]
    assert load(tmp_path).role_id("cls") == 701


def test_extend_adds_the_tokens_asked_for(command, byte_tokenizer, prose, tmp_path):
    assert "Added 30 tokens." in command("extend", byte_tokenizer, prose, "--new-tokens", 30, "--out", tmp_path)
    assert load(tmp_path).size == 730


def test_to_tiktoken_writes_what_from_tiktoken_reads(command, byte_tokenizer, tmp_path):
    command("to-tiktoken", byte_tokenizer, "--out", tmp_path / "ranks")
    command("from-tiktoken", tmp_path / "ranks/tokenizer.tiktoken", "--out", tmp_path / "back")
    assert load(tmp_path / "back").tokenizer.get_vocab().items() >= load(byte_tokenizer).tokenizer.get_vocab().items()


def test_encode_writes_rows_and_says_what_was_lost(command, byte_tokenizer, tmp_path):
    (tmp_path / "a.txt").write_text("a\n龘龘龘\n", encoding="utf-8")
    words = ("encode", byte_tokenizer, tmp_path / "a.txt", "--max-length", 4, "--out", tmp_path / "ids")
    said = command(*words)
    assert "4 rows from 2 documents" in said and "truncated" not in said
    said = command(*words, "--truncate")
    assert "2 rows from 2 documents" in said and "1 texts were truncated" in said
    masks = pq.read_table(tmp_path / "ids/train-00000.parquet")["attention_mask"].to_pylist()
    assert masks == [[1, 0, 0, 0], [1, 1, 1, 1]]
