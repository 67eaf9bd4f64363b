"""WikiExtractor's form, as WikiExtractor itself writes it and as we do."""

import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.commands import call
from support.dumps import dump_xml, page
from support.releases import make_release

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.doc_files import doc_text, read_docs
from zhcorpus.inputs.finding import data_files
from zhcorpus.inputs.reading import documents
from zhcorpus.settings import TextOptions

TEXTS = ['他說 a < b & "c" > d 是對的。', "</doc>", "嵐山很高。"]
PAGES = [page(1, 'AT&T "書"', TEXTS[0]), page(2, "標記", "&lt;/doc&gt;"), page(3, "嵐山", TEXTS[2])]


def wikiextractor(folder, *options):
    dump = b"".join(dump_xml(PAGES)).replace(
        b"</namespaces>", b'\n<namespace key="10">Template</namespace></namespaces>'
    )
    (folder / "dump.xml").write_bytes(dump.replace('"書"'.encode(), "&quot;書&quot;".encode()))  # as a wiki writes it
    command = [sys.executable, "-X", "utf8", "-m", "wikiextractor.WikiExtractor", "dump.xml", "--processes=1", "-q"]
    subprocess.run([*command, *options], cwd=folder, check=True)
    return folder / "text"


def read(*paths):
    return list(documents(paths, TextOptions()))


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return make_release(tmp_path_factory.mktemp("release"), pages=PAGES, variant="none", no_train=True).path


def test_we_write_what_wikiextractor_writes_but_for_the_address(release, tmp_path, capsys):
    call(capsys, "export", release, tmp_path / "ours", "--to", "doc")
    ours, theirs = (path.read_text("utf-8") for path in (tmp_path / "ours", wikiextractor(tmp_path) / "AA/wiki_00"))
    assert re.sub('url="[^"]+"', "", ours) == re.sub('url="[^"]+"', "", theirs)
    assert '<doc id="3" url="https://wiki.example/wiki/%E5%B5%90%E5%B1%B1" title="嵐山">' in ours


@pytest.mark.parametrize("options", [[], ["--compress"], ["--json"], ["--json", "--compress"]])
def test_its_folder_is_read_as_documents(tmp_path, options):
    assert read(*data_files(wikiextractor(tmp_path, *options))) == TEXTS


@pytest.mark.parametrize("name", ["wiki_00", "a.txt", "a.txt.zst", "a.doc", "a.xml", "a.md", "a.csv"])
def test_our_own_file_is_read_whatever_its_name(release, tmp_path, capsys, name):
    assert call(capsys, "export", release, tmp_path / name, "--to", "doc")[0] == 0
    assert read(tmp_path / name) == TEXTS


def test_convert_keeps_the_form_and_converts_the_titles(tmp_path, capsys):
    source = wikiextractor(tmp_path)
    assert call(capsys, "convert", source, tmp_path / "out", "--variant", "zh-hans")[0] == 0
    expected = (source / "AA/wiki_00").read_text("utf-8").translate(str.maketrans("書說對標記嵐", "书说对标记岚"))
    assert (tmp_path / "out/AA/wiki_00").read_text("utf-8") == expected


def test_a_tokenizer_learns_none_of_the_form(tmp_path, capsys):
    docs = [
        {"id": n, "url": f"https://wiki.example/?curid={n}", "title": "山", "text": "嵐山很高。"} for n in range(50)
    ]
    (tmp_path / "wiki_00").write_text("".join(map(doc_text, docs)), "utf-8")
    assert call(capsys, "train", tmp_path / "wiki_00", "--out", tmp_path / "out")[0] == 0
    vocabulary = json.loads((tmp_path / "out/tokenizer.json").read_bytes())["model"]["vocab"]
    assert not {"doc", "<doc", "curid", "?curid"} & vocabulary.keys()


MARKUP = st.lists(st.sampled_from(["</doc>", "<doc ", '">', '"', "&", "&amp;", "&quot;", "\n", "甲"])).map("".join)


@given(MARKUP.map(lambda title: title.replace("\n", "")), MARKUP.map(str.strip))
def test_any_title_and_text_come_back(tmp_path_factory, title, text):
    doc, path = (
        {"id": "1", "url": "https://wiki.example/?a&b", "title": title, "text": text},
        tmp_path_factory.mktemp("d"),
    )
    (path / "docs").write_text(doc_text(doc) * 2, "utf-8")
    assert [record for _, record in read_docs(path / "docs", "utf-8")] == [doc, doc]


ONE = doc_text({"id": 1, "url": "u", "title": "甲", "text": "乙。"})


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (ONE + ONE[:-7], "Line 7 .* cut short"),
        (ONE[:-7] + ONE, "Line 1 .* cut short"),
        (ONE + "丙", "Line 7 .* outside"),
    ],
)
def test_a_damaged_file_is_refused_at_its_line(tmp_path, content, fault):
    (tmp_path / "wiki_00").write_text(content, "utf-8")
    with pytest.raises(ZhcorpusError, match=fault):
        read(tmp_path / "wiki_00")


def test_a_file_saved_on_windows_and_other_json_are_read_as_they_are_meant(tmp_path):
    (tmp_path / "a.txt").write_text(ONE, "utf-8-sig", newline="\r\n")
    (tmp_path / "b.jsonl").write_text('{"id": 1, "url": "u", "title": "t", "text": "&lt;"}\n')
    assert read(tmp_path / "a.txt", tmp_path / "b.jsonl") == ["乙。", "&lt;"]
