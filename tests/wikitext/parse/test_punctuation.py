"""Punctuation is tidied only beside something that was dropped. The cases are model-written and model-labelled."""

import pytest
from support.wikis import losses_of

from zhcorpus import clean
from zhcorpus.wikitext.cleaner import clean_page


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize(
    "text",
    [
        "顿号（、）和分号（；）都表示停顿。",
        "引号写作“”或「」，括号写作（）或()。",
        "常用的有，、；：。五种",
        "。是句号。",
        "调用f()即可。",
        "……",
    ],
)
def test_the_authors_punctuation_stays(text, format):
    assert clean(f"甲。\n\n{text}", variant="none", format=format) == f"甲。\n\n{text}"


SEEN = {
    "甲。\n\n'''、'''是頓號。\n\n<b>，</b>是逗號。": "甲。\n\n、是顿号。\n\n，是逗号。",
    "符號：\n* ，：逗號\n* 。\n* →": "符号：\n，：逗号\n。\n→",
    "逗號（，）<ref>甲</ref>表示停頓。": "逗号（，）表示停顿。",
    # Something was dropped here.
    "甲（<ref>乙</ref>）是河，<ref>丙</ref>。": "甲是河。",
    "甲（[[File:a.svg|9px]]，乙，[http://a.example]）是河。<ref>丙</ref>。": "甲（乙）是河。",
    "甲（<ref>乙</ref>\n）是河。": "甲是河。",
    "{{Vgname|甲}}是遊戲。{{nihongo|乙}}是貓。{{engname|丙}}是狗。": "《甲》是游戏。乙是猫。丙是狗。",
    "生於1901<ref>甲</ref>1902年。": "生于1901 1902年。",
    # Struck words are withdrawn.
    "長<s>35</s>37米，寬<STRIKE>2</STRIKE> <ins>3</ins>米，深4<del>5</del>米。": "长37米，宽 3米，深4米。",
    '生於<span style="text-decoration: line-through">甲城</span>乙城。': "生于乙城。",
    "甲是河<s>，也是湖</s>。<del>它很長。</del>乙是山。": "甲是河。乙是山。",
    "甲。\n<s>\n* 乙\n\n丙。</s>\n\n丁。": "甲。\n\n丁。",
    "甲是書。原價<s>100</s>元，現價80元。": "甲是书。",
    "甲是賽事。冠軍是<s>乙隊</s>。": "甲是赛事。",
}


@pytest.mark.parametrize(("wikitext", "expected"), SEEN.items(), ids=range(len(SEEN)))
def test_what_is_left(wikitext, expected):
    assert clean(wikitext) == expected


def test_struck_words_end_with_their_cell_and_are_counted():
    table = "{| class=wikitable\n! 隊 !! 分\n|-\n| 甲<s>（退賽） || 1\n|-\n| 乙 || <s>2</s>3\n|}"
    assert clean(table, format="markdown").splitlines()[2:] == ["| 甲 | 1 |", "| 乙 | 3 |"]
    assert losses_of(clean_page("長<del>35</del>37米。")) == {("tag", "<del>"): (1, 2)}
