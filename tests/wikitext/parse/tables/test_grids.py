import pytest
from support.wikis import losses_of

from zhcorpus import clean
from zhcorpus.wikitext.cleaner import clean_page

SUMMARY = "林雾回到家乡，发现老桥已经被洪水冲毁，于是决定召集村民重建。"
# Each table is given without its first and last line. In what is expected, / ends a row.
GRIDS = {
    "!光譜<br>型態!!Top<br>speed\n|-\n|甲<br>乙||1": "光谱型态|Top speed/甲 乙|1",
    "!rowspan=2|年!!colspan=2|人口\n|-\n!男!!女\n|-\n|1||2||3": "年|人口 男|人口 女/1|2|3",
    "!甲!!乙!!丙\n|-\n|colspan=2 rowspan=2|1||2\n|-\n|3": "甲|乙|丙/1|1|2/1|1|3",
    "!甲!!乙\n|-\n|colspan=99999 rowspan=99999|1": "甲|乙/1|1",
    "!甲!!乙!!丙\n|-\n|1||{{wikidata|P1}}||3": "甲|乙|丙/1||3",
    "!甲!!乙\n|-\n|rowspan=2 {{某格}}||1\n|-\n|2": "甲|乙/|1/|2",
    "!甲!!乙\n|-\n|1||2\n{{某列|a}}\n|-\n|{{某值|a}}公里||3": "甲|乙/1|2/|3",
    "! !!甲\n|-\n|[[File:a.jpg]]||1\n|-\n| || ": "甲/1",
    "!甲!!乙\n|-\n|rowspan=2 {{won}}||{{flag|Japan}}\n|-\n|{{yes}}": "甲|乙/获奖|日本/获奖|是",
    '!甲!!乙\n|-\n|style="display:none"|0||1||2': "甲|乙/1|2",
    "!甲\n|-\n|\n* 乙\n* 丙\n|-\n|丁<br>（戊）<ref>己</ref>": "甲/乙 丙/丁（戊）",
    "!甲!!乙!!丙\n|-\n|1||2||\n{|\n|3||4\n|}": "甲|乙|丙/1|2|3 4",
    "|'''名稱'''||'''長度'''\n|-\n|東溪||12": "名称|长度/东溪|12",
    "|東溪||12\n|-\n|西溪||9": "|/东溪|12/西溪|9",
    "!甲\n|-\n| -{H|zh-cn:罗温;zh-tw:洛汶}-洛汶": "甲/罗温",
    f"!集!!名!!日\n|-\n|1||a||x\n|-\n|colspan=3|{SUMMARY}\n|-\n|2||b||y\n|-\n|colspan=3|{SUMMARY}": f"集|名|日|/1|a|x|{SUMMARY}/2|b|y|{SUMMARY}",
    f"!集!!名!!\n{{{{Episode list|EpisodeNumber=1|Title=橋|ShortSummary={SUMMARY}}}}}": f"集|名|/1|桥|{SUMMARY}",
}


def grid(markdown):
    head, _, *rows = markdown.split("\n")
    return "/".join("|".join(cell.strip() for cell in row[1:-1].split("|")) for row in (head, *rows))


@pytest.mark.parametrize(("rows", "expected"), GRIDS.items(), ids=range(len(GRIDS)))
def test_cells_stand_where_a_reader_sees_them(rows, expected):
    assert grid(clean(f'{{| class="wikitable"\n{rows}\n|}}', format="markdown")) == expected


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("<table><tr><th>甲<th>乙<tr><td colspan=2>1</table>", "甲|乙/1|1"),
        ("{|\n!甲!!乙\n|-\n|1||2", "甲|乙/1|2"),
        ("{|\n|\n{| class=wikitable\n!甲\n|-\n|1\n|}\n|}", "甲/1"),
        ("{{Tracklist|title1=霧|note1=現場|length1=3:10|title2=溪}}", "曲序|曲目|时长/1|雾（现场）|3:10/2|溪|"),
        ("{{Episode table|overall=|title=|episodes={{Episode list|EpisodeNumber=1|Title=橋}}}}", "总集数|标题/1|桥"),
    ],
)
def test_a_table_may_be_written_in_other_ways(wikitext, expected):
    assert grid(clean(wikitext, format="markdown")) == expected


def test_a_lead_in_a_caption_and_a_note_stay_with_their_table():
    rows = f"!colspan=3|支流\n|-\n!甲!!乙!!丙\n|-\n|1||2||3\n|-\n|colspan=3|{SUMMARY}"
    blocks = clean(f"下表列出支流。如下：\n{{| class=wikitable\n{rows}\n|}}", format="markdown").split("\n\n")
    assert [*blocks[:2], grid(blocks[2]), *blocks[3:]] == ["下表列出支流。如下：", "支流", "甲|乙|丙/1|2|3", SUMMARY]


def test_a_table_with_no_rows_left_takes_its_lead_in_along():
    assert clean("甲是河。支流如下：\n{| class=wikitable\n!甲\n{{某列}}\n|}", format="markdown") == "甲是河。"


def test_a_table_whose_spans_would_fill_the_memory_is_dropped_and_counted():
    table = "{| class=wikitable\n|" + "a||" * 3000 + "\n|-\n|b" * 3000 + "\n|}"
    assert losses_of(clean_page(table, whole=True)) == {("table", "wikitable"): (1, len(table))}
