import pytest
from support.wikis import losses_of

from zhcorpus import clean
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.write.text import write_text

# X stands for a value from Wikidata.
MENDED = {
    "甲（乙，X）是丙。": "甲（乙）是丙。",
    "甲（X，約合3里）是丙。": "甲是丙。",
    "甲是人。他著有《X》，是作家。": "甲是人。",
    "甲是人。他說：“我生於X，長於乙。”": "甲是人。",
    "隊員來自甲、X、乙等地。": "队员来自甲、乙等地。",
    "甲是隊。隊員來自乙、X等三國。": "甲是队。",
    "甲是鎮。截至2016年，人口為X人。乙。": "甲是镇。乙。",
    "甲是鎮，面積為X，人口300人。": "甲是镇，人口300人。",
    "甲是鎮，面積為X，佔全縣的一半。": "甲是镇。",
    "甲是鎮，人口為X，其中男性一百人。": "甲是镇。",
    "甲是鎮。該鎮面積X平方公里，位於河谷。": "甲是镇。该镇位于河谷。",
    "甲是電影，導演是X，曾獲金馬獎。": "甲是电影。",
    "張三是演員。其父X是軍官，1950年被處決。": "张三是演员。",
    "張三是演員。其父X是軍官。1950年被處決。他沒有墓。張三住在乙。": "张三是演员。张三住在乙。",
    "甲是鎮。雖然交通不便，但X年已通車。": "甲是镇。",
    "乙鄉，是X。它很小。": "",
    "甲是鎮，高{{#expr:1/0}}米。": "甲是镇。",
    "甲是鎮，<math>x</math>很大，高X米。": "甲是镇，$x$很大。",
    "It is a town. It has X people, mostly old. It is small.": "It is a town. It is small.",
    # These templates leave no words missing.
    "該塔曾兩度重建{{某標籤|time=2020}}。{{某註|a}}原高不詳。": "该塔曾两度重建。原高不详。",
    "{{某框|a=1}}'''甲'''是鎮。": "甲是镇。",
    # These do.
    "隊員來自甲、{{某國}}、乙等地。": "队员来自甲、乙等地。",
    "甲是定理。{{某人|a}}證明了它。": "甲是定理。",
}


@pytest.mark.parametrize(("wikitext", "expected"), MENDED.items(), ids=range(len(MENDED)))
def test_what_is_left_is_whole_and_true(wikitext, expected):
    assert clean(wikitext.replace("X", "{{wikidata|P1}}")) == expected


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("{{某名|乙}}是遊戲。", "雾溪是游戏。"),
        ("{{Infobox}}\n《{{某名}}》（Mist）是遊戲。", "《雾溪》（Mist）是游戏。"),
        ("{{某名|乙}}發源於嵐山。", "雾溪发源于岚山。"),
        ("{{某框|乙}}本河於去年斷流。", "本河于去年断流。"),
        ("{{某框|乙}}'''霧溪'''是河。", "雾溪是河。"),
    ],
)
def test_the_title_takes_the_place_of_an_unknown_template_that_opens_the_lead(wikitext, expected):
    assert clean(wikitext, title="霧溪 (遊戲)") == expected


def test_the_subject_outlives_its_clause_and_the_loss_is_counted():
    article = clean_page("{{PAGENAMEBASE}}面積{{wikidata|P2046}}，位於河谷。", title="奧維爾 (市鎮)")
    assert write_text(article).text == "奥维尔位于河谷。"
    assert losses_of(article) == {("unknown_template", "Wikidata"): (1, 3)}
