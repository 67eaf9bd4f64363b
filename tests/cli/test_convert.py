import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.commands import call

from zhcorpus.io import texts


@pytest.mark.parametrize(
    "content", ["臺灣\n軟體\n".encode(), "\ufeff臺灣\r\n軟體\r\n".encode()], ids=["plain", "bom-crlf"]
)
def test_text_is_converted(tmp_path, capsys, content):
    (tmp_path / "入 口.txt.gz").write_bytes(gzip.compress(content))
    assert call(capsys, "convert", tmp_path / "入 口.txt.gz", tmp_path / "out.txt", "--variant", "tw2sp")[0] == 0
    assert (tmp_path / "out.txt").read_bytes() == "台湾\n软件\n".encode()


def test_no_phrase_is_cut_at_the_end_of_a_block(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(texts, "BLOCK", 7)
    (tmp_path / "in.txt").write_text("乾隆年間。" * 20, encoding="utf-8")
    call(capsys, "convert", tmp_path / "in.txt", tmp_path / "in.txt", "--variant", "t2s")
    assert (tmp_path / "in.txt").read_text("utf-8") == "乾隆年间。" * 20


def test_a_users_rules_hold_for_the_wikis_variants_only(tmp_path, capsys):
    (tmp_path / "in.txt").write_text("義大利的軟體\n", encoding="utf-8")
    (tmp_path / "rules").write_text("義大利=>义国", encoding="utf-8")
    command = ("convert", tmp_path / "in.txt", tmp_path / "out.txt", "--rules", tmp_path / "rules")
    call(capsys, *command)
    assert (tmp_path / "out.txt").read_text("utf-8") == "义国的软件\n"
    code, said = call(capsys, *command, "--variant", "t2s")
    assert code == 1 and "--rules needs one of the variants" in said


@pytest.mark.parametrize("suffix", [".csv", ".html"])
def test_text_with_a_structure_is_converted_as_text(tmp_path, capsys, suffix):
    (tmp_path / f"in{suffix}").write_text("<p>書,1</p>\n", encoding="utf-8")
    call(capsys, "convert", tmp_path / f"in{suffix}", tmp_path / f"out{suffix}")
    assert (tmp_path / f"out{suffix}").read_text("utf-8") == "<p>书,1</p>\n"


def test_json_lines_keep_their_other_columns(tmp_path, capsys):
    (tmp_path / "in.jsonl").write_bytes('\ufeff{"id": "書", "a": {"b": "書\\ud800"}}\r\n\r\n{"a": null}'.encode())
    call(capsys, "convert", tmp_path / "in.jsonl", tmp_path / "out.jsonl", "--text-column", "a.b")
    assert (tmp_path / "out.jsonl").read_text("utf-8") == '{"id": "書", "a": {"b": "书\\ud800"}}\n{"a": null}\n'


def test_other_json_values_stay_as_they_were_written(tmp_path, capsys):
    line = '{ "n":1e400, "m": [1.10, {"text": "書"}], "\\u66f8": "\\u66f8" , "te\\u0078t" : "%s", "z": -0.0 }\n'
    (tmp_path / "in.jsonl").write_text(line % "書", "utf-8")
    call(capsys, "convert", tmp_path / "in.jsonl", tmp_path / "out.jsonl.zst")
    call(capsys, "convert", tmp_path / "out.jsonl.zst", tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text("utf-8") == line % "书"


def test_an_option_that_is_given_two_values_is_refused(tmp_path, capsys):
    (tmp_path / "in.txt").touch()
    command = ("convert", tmp_path / "in.txt", tmp_path / "out.txt", "--variant", "zh-tw")
    assert call(capsys, *command, "--variant=zh-tw")[0] == 0
    assert call(capsys, *command, "--variant=t2s") == (
        1,
        "Error: --variant takes one value, and was given 'zh-tw' and 't2s'.\n",
    )


def test_parquet_keeps_its_schema(tmp_path, capsys):
    schema = pa.schema({"id": pa.int8(), "text": pa.large_string()})
    pq.write_table(pa.table([[1, 2], ["書", None]], schema=schema), tmp_path / "in.parquet")
    call(capsys, "convert", tmp_path / "in.parquet", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet") == pa.table([[1, 2], ["书", None]], schema=schema)


@pytest.mark.parametrize("encoding", ["gb18030", "big5", "utf-16"])
def test_another_encoding_must_be_named(tmp_path, capsys, encoding):
    (tmp_path / "in.txt").write_bytes("臺灣的書".encode(encoding))
    code, said = call(capsys, "convert", tmp_path / "in.txt", tmp_path / "out.txt")
    assert code == 1 and "in.txt is not utf-8" in said and "--encoding" in said
    assert [path.name for path in tmp_path.iterdir()] == ["in.txt"]
    call(capsys, "convert", tmp_path / "in.txt", tmp_path / "out.txt", "--encoding", encoding)
    assert (tmp_path / "out.txt").read_text("utf-8") == "台湾的书"
