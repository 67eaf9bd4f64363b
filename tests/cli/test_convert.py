import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.chats import write_lines
from support.commands import call
from support.dumps import page
from support.releases import make_release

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


@pytest.mark.parametrize("suffix", [".md", ".html", ".py"])
def test_a_document_keeps_its_line_ends(tmp_path, capsys, suffix):
    (tmp_path / f"in{suffix}").write_bytes("<p>書,1</p>\r\n\r\n  \n".encode())
    call(capsys, "convert", tmp_path / f"in{suffix}", tmp_path / f"out{suffix}")
    assert (tmp_path / f"out{suffix}").read_bytes() == "<p>书,1</p>\r\n\r\n  \n".encode()


@pytest.mark.parametrize(
    ("source", "good", "bad"),
    [
        ("a.txt", ["b.md", "b", "b.TXT.gz"], ["b.xlsx", "b.zip", "b.csv", "b.jsonl"]),
        ("a.srt", ["b.srt", "b.txt"], ["b.pdf"]),
        ("a.csv", ["b.csv.gz"], ["b.tsv", "b.txt", "b.xlsx"]),
    ],
)
def test_the_outputs_name_must_fit_the_input(tmp_path, capsys, source, good, bad):
    (tmp_path / source).write_text("text\n書\n", "utf-8")
    for name in good:
        assert call(capsys, "convert", tmp_path / source, tmp_path / name) == (0, "")
    for name in bad:
        assert f"must end in {source[1:]} too" in call(capsys, "convert", tmp_path / source, tmp_path / name)[1]
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([source, *good])


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_sections_follow_their_text(tmp_path, capsys, name):
    wikitext = "這是計程車和網際網路。\n== 計程車 ==\n他坐計程車。\n=== 網際網路 ===\n網際網路很快。"
    release = make_release(tmp_path, pages=[page(1, "霧溪", wikitext)], variant="none", no_train=True)
    call(capsys, "export", release.path, tmp_path / name)
    assert call(capsys, "convert", tmp_path / name, tmp_path / f"cn-{name}", "--variant", "tw2sp") == (0, "")
    out = tmp_path / f"cn-{name}"
    (article,) = pq.read_table(out).to_pylist() if "parquet" in name else [json.loads(out.read_bytes())]
    assert [(part["heading"], article["text"][part["start"] : part["end"]]) for part in article["sections"]] == [
        ("", "这是出租车和互联网。"),
        ("出租车", "出租车\n\n他坐出租车。"),
        ("互联网", "互联网\n\n互联网很快。"),
    ]
    assert article["title"] == "霧溪"


def test_a_users_own_sections_stay_and_broken_ones_are_refused(tmp_path, capsys):
    own = {"text": "書", "sections": [{"name": "書", "start": 0, "end": 90}]}
    call(capsys, "convert", write_lines(tmp_path / "a.jsonl", [own]), tmp_path / "b.jsonl")
    assert json.loads((tmp_path / "b.jsonl").read_bytes()) == own | {"text": "书"}
    write_lines(tmp_path / "a.jsonl", [{"text": "書", "sections": [{"heading": "", "start": 0, "end": 90}]}])
    assert "reach beyond its text" in call(capsys, "convert", tmp_path / "a.jsonl", tmp_path / "b.jsonl")[1]


def test_json_lines_keep_their_other_columns(tmp_path, capsys):
    (tmp_path / "in.jsonl").write_bytes('\ufeff{"id": "書", "a": {"b": "書\\ud800"}}\r\n\r\n{"a": null}'.encode())
    call(capsys, "convert", tmp_path / "in.jsonl", tmp_path / "out.jsonl", "--text-column", "a.b")
    assert (tmp_path / "out.jsonl").read_text("utf-8") == '{"id": "書", "a": {"b": "书\\ud800"}}\n{"a": null}\n'


def test_other_json_values_stay_as_they_were_written(tmp_path, capsys):
    line = '{"n": 1e400, "m": [1.10, NaN, {"text": "書"}], "id": 12345678901234567890123, "text": "%s", "z": -0.0}\n'
    (tmp_path / "in.jsonl").write_text(line % "書", "utf-8")
    call(capsys, "convert", tmp_path / "in.jsonl", tmp_path / "out.jsonl.zst")
    call(capsys, "convert", tmp_path / "out.jsonl.zst", tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text("utf-8") == line % "书"


def test_an_array_keeps_its_numbers_and_broken_characters(tmp_path, capsys):
    (tmp_path / "in.json").write_text('[{"n": [1.10, 0.12345678901234567890123], "text": "書\\ud83d!"}, "書"]', "utf-8")
    call(capsys, "convert", tmp_path / "in.json", tmp_path / "out.json")
    expected = '[\n{"n": [1.10, 0.12345678901234567890123], "text": "书\\ud83d!"},\n"书"\n]\n'
    assert (tmp_path / "out.json").read_text("utf-8") == expected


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
    assert code == 1 and "in.txt is not utf-8" in said and "--encoding" in said and f"{encoding} for " in said
    assert [path.name for path in tmp_path.iterdir()] == ["in.txt"]
    call(capsys, "convert", tmp_path / "in.txt", tmp_path / "out.txt", "--encoding", encoding)
    assert (tmp_path / "out.txt").read_text("utf-8") == "台湾的书"
