import bz2
import gzip
import lzma
import random
import re
from dataclasses import asdict
from itertools import pairwise

import mwxml
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.dumps import dump_xml, invented_pages, packed, page

from zhcorpus import ZhcorpusError
from zhcorpus.dump import local
from zhcorpus.dump.read import bzip2, pages, ranges
from zhcorpus.dump.read.extract import ARTICLES, TEMPLATES, extract_range
from zhcorpus.io.parquet import rows

PIECES = dump_xml(
    [
        *invented_pages(150),
        page(151, "長", "".join(random.Random(0).choices("甲乙丙丁<&", k=150_000))),
        *invented_pages(150, 152),
    ]
)
XML, SINGLE, MULTI = b"".join(PIECES), packed(PIECES), packed(PIECES, multistream=True)
SMALL = dump_xml(invented_pages(3))


def read(path, content, target=None):
    """As a run does. Returns the articles, the templates and each range's summaries."""
    path.write_bytes(content)
    local.describe([path], "zhwiki")
    articles, templates, summaries = [], [], []
    for part in ranges.split(path, target):
        summaries.append(asdict(extract_range(part, path.parent)))
        articles += rows(path.parent / ARTICLES)
        templates += rows(path.parent / TEMPLATES)
    return articles, templates, summaries


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "dump.xml"
    path.write_bytes(XML)
    with path.open("rb") as file:
        return [(p.id, p.title, r.text, r.id, r.timestamp.unix()) for p in mwxml.Dump.from_file(file) for r in p]


@settings(max_examples=12)
@given(content=st.sampled_from([SINGLE, MULTI, XML]), count=st.integers(1, 40))
def test_any_split_reads_what_a_serial_pass_does(tmp_path_factory, expected, content, count):
    assert read(tmp_path_factory.mktemp("split") / "dump", content, len(content) // count)[0] == expected


@given(st.lists(st.integers(0, len(b"".join(SMALL))), max_size=12), st.integers(0, 12))
def test_a_page_belongs_to_the_range_where_its_tag_starts(cuts, boundary):
    xml, cuts = b"".join(SMALL), [0, *sorted(cuts), None]
    chunks = [xml[a:b] for a, b in pairwise(cuts)]
    first = pages.split_pages((chunk, i < boundary) for i, chunk in enumerate(chunks))
    second = pages.split_pages((chunk, True) for chunk in chunks[boundary:])
    assert [*first, *second] == [piece.strip() for piece in SMALL[1:-1]]


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(XML),
        lzma.compress(XML),
        b"\xef\xbb\xbf" + XML.replace(b"\n", b"\r\n").rstrip(),
        b"\n" + XML.replace(b"</page>", b"</page>\n\n"),
        SINGLE + bz2.compress(b""),
    ],
    ids=["gzip", "xz", "bom-crlf-no-last-newline", "blank-lines", "empty-last-stream"],
)
def test_other_forms_of_the_same_dump_give_the_same(tmp_path, expected, content):
    assert read(tmp_path / "維基 dump", content, 100_000)[0] == expected


def test_a_mark_that_lies_in_a_block_by_chance_is_passed_over(tmp_path, expected, monkeypatch):
    real = bzip2._marks
    chance = [(8 * len(SINGLE) // 3, bzip2._BLOCK_MARK), (8 * len(SINGLE) // 2, bzip2._END_MARK)]
    monkeypatch.setattr(
        bzip2,
        "_marks",
        lambda data, start: iter(sorted([*real(data, start), *(m for m in chance if m[0] >= 8 * start)])),
    )
    assert read(tmp_path / "dump", SINGLE, len(SINGLE) // 6)[0] == expected


def test_pages_are_sorted_and_counted(tmp_path):
    content = dump_xml(
        [
            page(1, "甲", "文"),
            page(2, "乙", "#REDIRECT [[甲]]", redirect="甲"),
            page(3, "Talk:甲", "談", 1),
            page(4, "丙", None),
            page(5, "Template:丁", "#REDIRECT", 10, "Template:戊"),
            page(6, "模块:CGroup/己", "return", 828),
            page(7, "模块:庚", "return", 828),
        ]
    )
    articles, templates, (summaries,) = read(tmp_path / "dump", b"".join(content))
    assert [article[0] for article in articles] == [1]
    assert templates == [("丁", 10, "Template:戊", "#REDIRECT"), ("CGroup/己", 828, None, "return")]
    assert summaries == {
        "pages": 7,
        "dropped": {"redirect": 1, "other_namespace": 4, "deleted_text": 1},
        "newest": "2026-05-08",
        "failures": [],
        "without_text": [],
    }


def test_mwxml_parses_the_text_of_each_page_that_is_kept(tmp_path, monkeypatch):
    texts, from_element = [], mwxml.Revision.from_element

    def recording(element):
        revision = from_element(element)
        texts.append(revision.text)
        return revision

    monkeypatch.setattr(mwxml.Revision, "from_element", recording)
    kept = [("甲", 0), ("Template:乙", 10), ("Module:CGroup/丙", 828), ("MediaWiki:Conversiontable/zh-cn", 8)]
    content = [page(1, title, f"<{title}&>", namespace) for title, namespace in [*kept, ("Talk:甲", 1)]]
    articles, templates, _ = read(tmp_path / "dump", b"".join(dump_xml(content)))
    assert texts == [f"<{title}&>" for title, _ in kept] == [articles[0][2], *(row[3] for row in templates)]


@pytest.mark.parametrize("with_articles", [True, False])
@pytest.mark.parametrize("tag", ["onlyinclude", "noinclude", "includeonly"])
def test_an_article_that_others_quote_is_in_the_library_too(tmp_path, with_articles, tag):
    text = f"前<{tag}>中</{tag}>後"
    (tmp_path / "dump").write_bytes(b"".join(dump_xml([page(1, "甲:乙", text), page(2, "丙", "文")])))
    extract_range(ranges.split(tmp_path / "dump")[0], tmp_path, with_articles)
    assert list(rows(tmp_path / TEMPLATES)) == [("甲:乙", 0, None, text)]
    assert [row[0] for row in rows(tmp_path / ARTICLES)] == [1, 2] * with_articles


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (rb"<origin>", b"<comment>\x0b</comment><newer>1</newer><origin>"),
        (rb"<sha1 />", b"<content><role>more</role><text>other</text></content>"),
        (rb"</revision>", b"</revision><upload><filename>a</filename></upload>"),
    ],
)
def test_tags_that_we_do_not_use_cost_no_page(tmp_path, pattern, replacement):
    articles, _, _ = read(tmp_path / "dump", spoiled(0, pattern, replacement))
    assert [(article[0], article[2]) for article in articles] == [(1, "文"), (9, "文"), (12, "文")]


def spoiled(namespace, pattern, replacement):
    """A dump of three pages, the second of which has a fault."""
    bad = re.sub(pattern, lambda _: replacement, page(9, "名:壞", "文", namespace), flags=re.S)
    return b"".join(dump_xml([page(1, "甲", "文"), bad, page(12, "乙", "文")]))


@pytest.mark.parametrize("namespace", [0, 10])
@pytest.mark.parametrize(
    ("pattern", "replacement", "error"),
    [
        (rb"<revision>.*</revision>", b"", "no revision"),
        (rb"<text.*</text>", b"", "no <text>"),
        (rb"2026-05", b"0000-00", "no time"),
        (rb"</text>", b"\x0b</text>", "U+000B"),
        (rb"</text>", b"&#1;</text>", "U+0001"),
        (rb"</text>", b"&#xD800;</text>", "U+D800"),
        (rb"</text>", "\uffff</text>".encode(), "U+FFFF"),
        (rb"</text>", b"\xed\xa0\x80</text>", "U+D800"),
    ],
)
def test_a_page_that_cannot_be_read_is_skipped_counted_and_named(tmp_path, namespace, pattern, replacement, error):
    articles, templates, (summary,) = read(tmp_path / "dump", spoiled(namespace, pattern, replacement))
    (failure,) = summary["failures"]
    assert ([article[0] for article in articles], templates) == ([1, 12], [])
    assert (failure["id"], failure["title"]) == (9, "名:壞") and error in failure["error"]
    assert summary["dropped"] == {"other_namespace" if namespace else "failed": 1}


@pytest.mark.parametrize("namespace", [0, 10])
@pytest.mark.parametrize(
    ("text", "is_lost"),
    [(b'<text bytes="90" sha1="a" />', 1), (b'<text bytes="9"></text>', 1), (b'<text bytes="0" />', 0)],
)
def test_an_empty_text_that_should_have_bytes_is_lost_and_not_empty(tmp_path, namespace, text, is_lost):
    articles, templates, (summary,) = read(tmp_path / "dump", spoiled(namespace, rb"<text.*</text>", text))
    assert len(articles + templates) == 3 - is_lost
    assert [page["title"] for page in summary["without_text"]] == ["名:壞"] * is_lost
    assert summary["dropped"].get("missing_text", 0) == (is_lost and namespace == 0)


def test_xml_that_mediawiki_cannot_have_written_is_refused_with_its_page(tmp_path):
    with pytest.raises(ZhcorpusError, match=r"not a well-formed.*page 9, '名:壞'"):
        read(tmp_path / "dump", spoiled(0, rb"</text>", b"&b;</text>"))


def flipped(content, at):
    return content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :]


SECOND_STREAM = MULTI.index(b"BZh11AY&SY", 1)
BAD = {
    "cut in a block": (SINGLE[:-5000], "cut short"),
    "cut in the last mark": (SINGLE[:-3], "cut short"),
    "cut between streams": (MULTI[: MULTI.rindex(b"BZh11AY&SY")], "cut short"),
    "cut after the header": (MULTI[:SECOND_STREAM], "cut short"),
    "cut xml": (XML[:-200], "cut short"),
    "cut gzip": (gzip.compress(XML)[:-900], "cut short"),
    "flipped bit": (flipped(SINGLE, len(SINGLE) // 2), "damaged"),
    "flipped mark": (flipped(MULTI, MULTI.rindex(b"BZh11AY&SY") + 5), "damaged|cut short"),
    "flipped xz": (flipped(lzma.compress(XML), 9000), "damaged"),
    "rubbish at the end": (SINGLE + b"rubbish", "damaged"),
    "joined": (SINGLE + MULTI, "several dumps joined"),
    "index": (bz2.compress(b"600:1:Main\n"), "index of a dump"),
    "html": (b"<!DOCTYPE html><html>", "web page"),
    "empty": (b"", "is empty"),
    "other": (b"PK\3\4", "not a MediaWiki XML dump"),
    "utf-16": (XML.decode().encode("utf-16"), "UTF-16"),
    "gb18030": (XML.decode().encode("gb18030"), "not UTF-8"),
    "history": (b"".join(dump_xml([page(1, "甲", "文", revisions=2)])), "history dump"),
    "stubs": (re.sub(rb"<text.*</text>", b'<text bytes="9" location="tt:7" id="7" />', XML), "stub dump"),
    "older stubs": (packed([re.sub(rb"<text.*</text>", b'<text id="7" bytes="9"/>', XML)]), "stub dump"),
    "logs": (gzip.compress(b"".join(dump_xml([b"<logitem><id>1</id></logitem>"] * 50_000))), "dump of logs"),
    "huge header": (XML.replace(b"<siteinfo>", b"<siteinfo>" + b" " * 2_000_000), "no page in its first"),
    "doctype": (b'<!DOCTYPE a [<!ENTITY b "c">]>' + XML, "DOCTYPE"),
    "entity": (XML.replace("是".encode(), b"&b;"), "not a well-formed"),
    "nested": (XML.replace(b"<origin>", b"<a>" * 10_000, 1), "too many tags"),
    "tag in a text": (XML.replace("是".encode(), b"<b>a</b>", 1), "no plain <text>"),
    "dbname": (b"".join(dump_xml(invented_pages(1), wiki="../../x")), "cannot name a folder"),
    "huge block": (packed(SMALL[:-1]) + bz2.compress(b" " * 17_000_000), "expands past the limit"),
    "huge page": (
        packed(SMALL[:-1]) + bz2.compress(b"<page>" + b"a" * 9_000_000) + bz2.compress(b"a" * 9_000_000) * 50,
        "which is the limit",
    ),
}


@pytest.mark.parametrize("target", [None, 20_000])
@pytest.mark.parametrize("kind", BAD)
def test_a_bad_dump_is_named_with_its_fault(tmp_path, kind, target):
    content, fault = BAD[kind]
    with pytest.raises(ZhcorpusError, match=f"bad.dump .*({fault})"):
        read(tmp_path / "bad.dump", content, target)


@pytest.mark.parametrize("text", [b'<text bytes="0" />', b'<text bytes="9" sha1="a" />', b'<text id="7">a/></text>'])
def test_a_first_page_with_an_odd_text_does_not_make_a_stub_dump(tmp_path, text):
    (tmp_path / "dump.xml").write_bytes(re.sub(rb"<text.*</text>", text, XML, count=1))
    assert local.describe([tmp_path / "dump.xml"], "other").wiki == "zhwiki"


def test_parts_must_be_of_one_wiki_distinct_and_as_their_checksums_say(tmp_path):
    a, b, copy = (tmp_path / name for name in ("a-2026-12-01.xml", "b.xml", "copy.xml"))
    for path, wiki in (a, "zhwiki"), (b, "jawiki"), (copy, "zhwiki"):
        path.write_bytes(b"".join(dump_xml(invented_pages(1), wiki)))
    assert local.describe([a], "other").date == "2026-12-01"
    (tmp_path / "SHA1SUMS").write_text(f"{'0' * 40} *b.xml\r\n")
    for paths, fault in (
        ([a, b], "different wikis"),
        ([a, copy], "same part"),
        ([b], "its checksum"),
        ([tmp_path], "a folder"),
    ):
        with pytest.raises(ZhcorpusError, match=fault):
            local.describe(paths, "zhwiki")


@pytest.mark.parametrize(
    "name", ["elwikivoyage-single-stream", "elwikivoyage-multistream", "aawiki-20260101-pages-meta-current"]
)
def test_real_dumps_count_as_in_a_serial_pass(shared, tmp_path, name):
    path = shared / "dumps" / f"{name}.xml.bz2"
    with bz2.open(path) as file:
        serial = [(page.id, page.namespace == 0 and not page.redirect) for page in mwxml.Dump.from_file(file)]
    articles, _, summaries = read(tmp_path / "dump", path.read_bytes(), path.stat().st_size // 4)
    assert sum(summary["pages"] for summary in summaries) == len(serial)
    assert [article[0] for article in articles] == [number for number, is_article in serial if is_article]


def test_a_real_dump_that_is_cut_is_refused(shared, tmp_path):
    with pytest.raises(ZhcorpusError, match="cut short"):
        read(tmp_path / "dump", (shared / "dumps/jawiki-cut-mid-page.xml.xz").read_bytes())
