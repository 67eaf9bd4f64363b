"""What a file's name says about how it is read, and the files that are refused."""

import gzip
import zipfile

import pytest
from support.commands import call

from zhcorpus.inputs.finding import data_files
from zhcorpus.inputs.reading import documents
from zhcorpus.settings import TextOptions

CONTENT = "# 標題\r\n\r\ndef f():\n    return 1  \n\n"


def write(path):
    path.write_bytes(gzip.compress(CONTENT.encode()) if path.suffix == ".gz" else CONTENT.encode())
    return path


@pytest.mark.parametrize("name", ["a.md", "a.MD", "a.md.gz", "a.py", "a.rs", "a.cpp", "a.html", "a.yaml", "Makefile"])
def test_markdown_and_source_code_are_one_document_as_written(tmp_path, name):
    assert list(documents([write(tmp_path / name)], TextOptions())) == [CONTENT]


@pytest.mark.parametrize("name", ["a.txt", "a.log", "train.zh", "wiki_00"])
def test_other_text_has_a_document_on_each_line(tmp_path, name):
    assert list(documents([write(tmp_path / name)], TextOptions())) == ["# 標題", "def f():", "    return 1  "]


def test_a_folder_gives_source_code_and_tables_but_no_keys_or_pictures(tmp_path):
    read = ["a.csv", "b.md", "c.py", "d.tsv", "e.js", "license_check.py"]
    for name in [*read, "README.zh-CN.md", "LICENSE-MIT", "server.key", "prod.env", "logo.svg", "c.pyc", "f.xlsx"]:
        write(tmp_path / name)
    assert [path.name for path in data_files(tmp_path)] == read


@pytest.fixture
def refusals(byte_tokenizer, tmp_path, capsys):
    """What each command says of an input. None of them may succeed or write anything."""

    def run(source):
        out = tmp_path / "out"
        results = [
            call(capsys, "train", source, "--out", out),
            call(capsys, "convert", source, out),
            call(capsys, "tokenizer", "encode", byte_tokenizer, source, "--out", out),
            call(capsys, "tokenizer", "extend", byte_tokenizer, source, "--new-tokens", 5, "--out", out),
            call(capsys, "tokenizer", "compare", byte_tokenizer, "--text", source),
        ]
        assert [status for status, _ in results] == [1] * 5 and not out.exists()
        return [said for _, said in results]

    return run


@pytest.mark.parametrize("name", ["zhwiki.xml.bz2", "pages-articles1.xml-p1p400.bz2", "a.bz2"])
def test_a_dump_is_refused_with_the_command_that_reads_it(small_dump, refusals, tmp_path, name):
    dump = tmp_path / "dumps" / name
    dump.parent.mkdir()
    dump.symlink_to(small_dump)
    for said in [*refusals(dump), *refusals(dump.parent)]:
        assert f"zhcorpus run --dump {dump}" in said


def test_a_workbook_is_not_blamed_on_its_encoding(refusals, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as workbook:
        workbook.writestr("xl/sharedStrings.xml", "<sst><si><t>書</t></si></sst>")
    for said in refusals(tmp_path / "a.xlsx"):
        assert "does not read .xlsx files" in said and "CSV UTF-8" in said and "--encoding" not in said
    assert "does not read .zip files" in refusals((tmp_path / "a.xlsx").rename(tmp_path / "a.zip"))[0]


@pytest.mark.parametrize("encoding", ["utf-16", "big5", "gbk"])
@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "text\n臺灣\n"), ("a.json", '[{"text": "臺灣"}]'), ("a.md", "臺灣")]
)
def test_another_encoding_is_refused_until_it_is_named(refusals, tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    for said in refusals(tmp_path / name):
        assert f"{name} is not utf-8 text" in said and "--encoding" in said
    assert list(documents([tmp_path / name], TextOptions(encoding=encoding))) == ["臺灣"]
