"""Small inputs with what a reader sees. All are model-written and model-labelled, those in `cases/` too."""

import gzip
import json
import re
from pathlib import Path

import pytest
from support.wikis import wiki_of

from zhcorpus import clean
from zhcorpus.wikitext.cleaner import clean_page

FILES = sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
CASES = [json.loads(line) for file in FILES for line in file.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    options = {name: case[name] for name in ("variant", "format") if name in case}
    if "pages" in case:
        with wiki_of(case["pages"]) as wiki:
            text = wiki.clean(case["wikitext"], **options)
    else:
        text = clean(case["wikitext"], **options)
    assert re.fullmatch(case["expect"], text)


@pytest.mark.parametrize(
    ("variant", "expected"),
    [
        ("zh-cn", "陆，罗温"),
        ("zh-hans", "陆，洛汶"),
        ("zh-tw", "台，洛汶"),
        ("zh-hk", "澳，洛汶"),
        ("zh-hant", "繁，洛汶"),
        ("t2s", "陆，洛汶"),
        ("none", "繁，洛汶"),
    ],
)
def test_each_variant_takes_its_side_as_mediawiki_does(variant, expected):
    wikitext = "-{H|zh-cn:罗温;zh-tw:洛汶}--{zh-hant:繁;zh-mo:澳;zh-tw:台;zh-cn:陆}-，洛汶"
    assert clean(wikitext, variant=variant) == expected


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("甲", "洛汶车站"),
        ("{{NoteTA|1=zh-cn:罗温;zh-tw:洛汶}}", "罗温车站"),
        ("{{NoteTA|T=zh-cn:罗站;zh-tw:洛站}}", "罗站"),
        ("-{T|罗<nowiki>站</nowiki>{{Infobox}}}-", "罗站"),
        ("-{T|zh-cn:罗站;zh-tw:洛站}-", "罗站"),
    ],
)
def test_title_is_converted_by_the_pages_rules(wikitext, expected):
    assert clean_page(wikitext, title="洛汶車站").title == expected


def test_categories_are_converted_and_distinct():
    assert clean_page("[[分類:嵐州_河流|W]][[category:岚州 河流]][[Category:{{PAGENAME}}]]", title="書").categories == [
        "岚州 河流",
        "书",
    ]


@pytest.mark.parametrize(
    ("wikitext", "title"), [("{{消歧義}}", ""), ("{{Hndis}}", ""), ("__DISAMBIG__", ""), ("", "甲 (消歧义)")]
)
def test_disambiguation_is_recognised(wikitext, title):
    assert clean_page(wikitext, title=title).is_disambiguation


def test_real_articles_have_no_holes(shared):
    hole = re.compile(
        r"（[\s，；、：]*）|《》|“”|（[，；、]|[，；、：]）|\{\{|\}\}|\[\[|\]\]|-\{|\}-|</?ref|'''|(?m:^[，。])"
    )
    with gzip.open(shared / "wikitext/articles.jsonl.gz") as lines:
        texts = [clean(page["text"], title=page["title"]) for page in map(json.loads, lines)]
    assert sum(map(bool, texts)) >= 50  # Three stubs have no sentence without an unknown value.
    assert [found for text in texts for found in hole.findall(re.sub(r"\$[^$]+\$", "x", text))] == []
