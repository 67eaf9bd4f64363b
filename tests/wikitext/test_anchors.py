"""The anchor of each section. A slow test has MediaWiki confirm the same cases."""

import gzip
import json

import pytest
from support.mediawiki import MediaWiki

from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.write.text import write_text

# Each case has its headings, and the anchor that the wiki gives each.
CASES = [
    {"== 歷史 ==": "歷史", "=== 历史 ===": "历史", "==歷史==": "歷史_2", "==== 歷史 ====": "歷史_3"},
    {"== A ==": "A", "== a 2 ==": "a_2", "== a ==": "a_3", "== É ==": "É", "== é ==": "é", "==a_2==": "a_2_2"},
    {"== 早年 （1900 - 1910） ==": "早年_（1900_-_1910）", "== a  _b\u3000c&nbsp;d ==": "a_b_c_d"},
    {"== [[數學|算學]]與''[[物理]]'' ==": "算學與物理", "== H<sub>2</sub>O<br>水 ==": "H2O水"},
    {"== AT&amp;T 50% #1? ==": "AT&T_50%_#1?", '== "a" < b ==': '"a"_<_b', "== <nowiki>[[甲]]</nowiki> ==": "[[甲]]"},
    {"== 甲 == <!-- 註 -->": "甲", "== 甲<!-- 註 --> ==": "甲_2", "<h2>甲</h2>": "甲_3"},
    {"=== 甲 ==": "=_甲"},
    {"== -{軟體}- ==": "-{軟體}-", "== -{zh-cn:软件;zh-tw:軟體}-史 ==": "-{zh-cn:软件;zh-tw:軟體}-史"},
    {
        "== [https://wiki.example 網站]甲 ==": "網站甲",
        "== <code>a b</code> ==": "a_b",
        "== <span id=x>乙</span> ==": "乙",
    },
]
DROPPED = "== 甲 ==\n== 乙 ==\n{| class=wikitable\n|\n== 甲 ==\n|-\n|格\n|}\n== 參考文獻 ==\n=== 甲 ===\n== 甲 ==\n文。"


def wikitext_of(headings):
    return "".join(f"{heading}\n文。\n" for heading in headings)


def anchors(wikitext, whole=False):
    return [section["anchor"] for section in write_text(clean_page(wikitext, whole=whole)).sections]


@pytest.mark.parametrize("case", CASES)
def test_an_anchor_is_the_heading_unconverted_and_numbered(case):
    assert anchors("首。\n" + wikitext_of(case)) == ["", *case.values()]


def test_a_rule_before_a_heading_does_not_hide_its_anchor():
    assert anchors("-{H|zh-cn:乙;zh-tw:丙}-\n== 甲 ==\n文。") == ["甲"]


def test_headings_that_are_dropped_count_too():
    assert anchors(DROPPED) == ["甲_4"]


def test_a_heading_with_words_that_we_do_not_know_has_no_anchor():
    assert anchors(wikitext_of(["== 甲<ref>註</ref> ==", "== <math>x</math>軸 ==", "== 甲 =="])) == [None, None, "甲"]


def test_the_mark_of_an_anchor_leaves_no_trace_in_the_text():
    assert write_text(clean_page(wikitext_of(["== 甲 乙 ==", "==甲 乙=="]))).text == "甲 乙\n\n文。\n\n甲 乙\n\n文。"


@pytest.fixture(scope="module")
def mediawiki(tmp_path_factory):
    return MediaWiki(tmp_path_factory.mktemp("mediawiki"), {})


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["zh", "zh-cn"])
def test_mediawiki_gives_the_same_anchors(mediawiki, variant):
    *shown, dropped = mediawiki.render([("題", text) for text in [*map(wikitext_of, CASES), DROPPED]], variant)
    assert [page.anchors for page in shown] == [list(case.values()) for case in CASES]
    assert dropped.anchors[-1] == "甲_4"


@pytest.mark.slow
def test_real_articles_have_mediawikis_anchors_in_its_order(mediawiki, shared):
    with gzip.open(shared / "wikitext/articles.jsonl.gz") as lines:
        pages = [(page["title"], page["text"]) for page in map(json.loads, lines)]
    ours = [list(filter(None, anchors(text))) for _, text in pages]
    shown = mediawiki.render(pages)
    assert sum(map(len, ours)) > 200
    assert [[anchor for anchor in page.anchors if anchor in own] for page, own in zip(shown, ours, strict=True)] == ours
