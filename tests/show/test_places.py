from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zhcorpus.release.store import Release
from zhcorpus.show.drops import drops_of
from zhcorpus.show.fate import Fate
from zhcorpus.show.html import section_pairs
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.write.text import write_text


def pairs_of(wikitext):
    document = clean_page(wikitext, title="霧溪")
    text, sections = write_text(document)
    drops = drops_of(document.losses)
    fate = Fate(Release(Path()), 1, "雾溪", text=text, sections=sections, wikitext=wikitext, drops=drops)
    return section_pairs(fate)[0], text


@pytest.mark.parametrize(
    "marked",
    [
        "甲是山。⟦它高{{某數}}米，在[[嵐州 (省)|嵐州]]<ref>書。</ref>的'''軟體'''園。⟧乙是河。",
        "甲是山。⟦它高{{某數}}米。⟧⟦這很高。⟧乙是河。",
        "甲是山<!-- <ref>書</ref> -->。⟦<ref name=a>書</ref>⟧乙是河。⟦<ref name=a/>⟧⟦<ref>書</ref>⟧",
        "⟦[[File:A.jpg|thumb|[[山]]景]]⟧\n甲是山⟦（見右圖）⟧。",
        "甲是山。\n⟦{| class=wikitable\n|1<ref>書</ref>\n|}⟧\n⟦{{某框|a={{b}}}}⟧",
        "甲是山。\n⟦== 歷史 ==⟧\n== 地理 ==\n它很高。",
    ],
)
def test_each_loss_is_marked_where_it_stood(marked):
    pairs, _ = pairs_of(marked.replace("⟦", "").replace("⟧", ""))
    sections = ["".join(f"⟦{text}⟧" if drop else text for text, drop in pair.pieces) for pair in pairs]
    assert "\n".join(sections) == marked


def test_a_heading_in_another_regions_words_stays_beside_its_wikitext():
    pairs, _ = pairs_of("甲是山。\n== 空 ==\n== 軟體 ==\n它很多。\n== 參見 ==\n* 乙\n== 雷射 ==\n它很亮。")
    assert [pair.texts for pair in pairs[1:]] == [[], [("软件", "它很多。")], [], [("激光", "它很亮。")]]


PARTS = ["{{", "}}", "[[", "]]", "File:a|", "\n{|", "\n|}", "<ref>", "</ref>", "<!--", "-->", "\n== 參見 ==\n"]
PARTS += ["\n== 甲 ==\n", "某", "山很高。", "（", "）", "|", "\n"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PARTS), max_size=25).map("".join))
def test_both_sides_are_whole_whatever_the_markup(wikitext):
    pairs, text = pairs_of(wikitext)
    left = "".join(piece.wikitext for pair in pairs for piece in pair.pieces)
    right = "".join(heading + words for pair in pairs for heading, words in pair.texts)
    assert ["".join(side.split()) for side in (left, right)] == ["".join(side.split()) for side in (wikitext, text)]
