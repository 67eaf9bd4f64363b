"""CSV and TSV files are tables."""

import codecs
import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.commands import call

from zhcorpus import ZhcorpusError
from zhcorpus.inputs.reading import documents
from zhcorpus.inputs.rewrite import convert_path
from zhcorpus.settings import TextOptions

CELLS = st.text('a書 ,;\t"\r\n0', max_size=5)


def read(path, content, **options):
    path.write_bytes(content.encode())
    return list(documents([path], TextOptions(**options)))


def rows_of(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n1,"甲,""乙""\n丙"\n2,\n3,丁'),
        ("a.CSV", '\ufefftext,id\r\n"甲,""乙""\r\n丙",1\r\n\r\n  \r\n丁,3,\r\n,\r\n'),
        ("a.csv", 'id;text\n1,5;"甲,""乙""\n丙"\n3;丁\n'),
        ("a.tsv", 'id, or key\ttext\n1\t"甲,""乙""\n丙"\n3\t丁\n'),
    ],
)
def test_only_the_text_column_is_read(tmp_path, name, content):
    assert read(tmp_path / name, content) == ['甲,"乙"\n丙', "丁"]


def test_a_cell_may_hold_a_long_article_and_a_row_a_chat(tmp_path):
    assert read(tmp_path / "a.csv", "text\n" + "書" * 200_000) == ["書" * 200_000]
    assert read(tmp_path / "a.csv", "output,instruction\n答,问\n") == ["问\n答"]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("甲,1\n乙,2\n", r"no column 'text', only \['甲', '1'\]"),
        ("id,text\n1,甲,乙\n", "Line 2 of .* has 3 cells, and the header has 2"),
        ('id,text\n1,"甲\n乙"\n2,丙\n丁\n', "Line 5 of .* has 1 cells"),
        ('id,text\n1,"甲\n2,乙\n', "Line 2 of .* starts with a double quote"),
        ('id,text\n1,"甲"说\n', "Line 2 of .* starts with a double quote"),
        ("text,text\n甲,乙\n", "more than one column named 'text'"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(tmp_path, content, fault):
    with pytest.raises(ZhcorpusError, match=fault):
        read(tmp_path / "a.csv", content)


def test_a_converted_table_opens_in_excel_and_keeps_its_other_cells(tmp_path, capsys):
    texts = ["軟體", '=HYPERLINK("書")', "-1是整數", "@書", "-1.5", "'=書"]
    with (tmp_path / "a.csv").open("w", encoding="big5", newline="") as file:
        csv.writer(file).writerows([["檔名", "text", "n", "n"], *(["軟體.png", text, "=1+1", "007"] for text in texts)])
    words = ("convert", tmp_path / "a.csv", tmp_path / "b.csv", "--text-column", "text", "--encoding", "big5")
    assert call(capsys, *words) == (0, "")
    assert (tmp_path / "b.csv").read_bytes().startswith(codecs.BOM_UTF8 + "檔名,text,n,n\r\n".encode())
    converted = ["软件", '\'=HYPERLINK("书")', "'-1是整数", "'@书", "-1.5", "'=书"]
    assert rows_of(tmp_path / "b.csv")[1:] == [["軟體.png", text, "=1+1", "007"] for text in converted]


@settings(max_examples=60)
@given(rows=st.lists(st.tuples(CELLS, CELLS, CELLS), max_size=4), separator=st.sampled_from(",;\t"))
def test_any_table_comes_back_with_only_its_text_changed(tmp_path, rows, separator):
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("a", "text", "z"), *rows])
    convert_path(tmp_path / "a.csv", tmp_path / "b.csv", str.upper, TextOptions())
    assert rows_of(tmp_path / "b.csv", separator) == [
        ["a", "text", "z"],
        *([a, text.upper(), z] for a, text, z in rows),
    ]
