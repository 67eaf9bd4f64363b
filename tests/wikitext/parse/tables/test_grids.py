import pytest
from support.wikis import losses_of

from zhcorpus import clean
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.write.markdown import write_markdown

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
    # Headings in cells
    "!甲!!乙\n|-\n|\n===東===\n|1\n|-\n|colspan=2|附\n====西====\n\n|-\n|2||3": "甲|乙/东|1/附 西|附 西/2|3",
    "!甲!!乙\n|-\n!colspan=2|\n== 南 ==\n新建\n|-\n|2||3": "甲|乙/南 新建|南 新建/2|3",
    # Rows of head cells
    "!rowspan=2|鎮!!colspan=2|人口\n|-\n!1990!!2000\n|-\n!合計!!9!!12\n|-\n|東||4||5": "镇|人口 1990|人口 2000/合计|9|12/东|4|5",
    "!鎮!!colspan=2|人口\n|-\n!年份!!1990年!!2000年\n|-\n|東||4||5": "镇 年份|人口 1990年|人口 2000年/东|4|5",
    "!序!!鎮!!人口\n|-\n! !!全縣!!1990\n|-\n|1||東||4": "序|镇|人口/|全县|1990/1|东|4",
    "!colspan=2|鎮!!比例\n|-\n!colspan=2|總計!!100%\n|-\n|東||北||4%": "镇|镇|比例/总计|总计|100%/东|北|4%",
    "!鎮!!面積\n|-\n!名稱!!km<sup>2</sup>\n|-\n|東||4": "镇 名称|面积 km²/东|4",
    "!! width=9|甲!!乙\n|-\n|1||2": "甲|乙/1|2",
    "!colspan=2 bgcolor=red|&nbsp;\n|-\n|colspan=2|[[File:a.jpg|200px]]\n|-\n!甲!!乙\n|-\n|1||2": "甲|乙/1|2",
    "|bgcolor=red| ||bgcolor=blue|\n|-\n!甲!!乙\n|-\n|1||2": "甲|乙/1|2",
    "!隊!!勝\n|-\n!總計!!—\n|-\n|東||4": "队|胜/总计|—/东|4",
    # Hidden rows
    "!甲!!乙\n|- style='DISPLAY: none;'\n!丙\n!丁\n戊\n|-\n|1||2": "甲|乙/1|2",
    "!甲\n|- style=display:none\n| -{H|zh-cn:罗温;zh-tw:洛汶}-\n|-\n|洛汶": "甲/罗温",
    # Icons and legends
    "!甲!!乙\n|-\n|[[File:a.svg|是]]||[[File:a.jpg|老橋]]1": "甲|乙/是|1",
    "![[File:a.svg|16px|link=甲|金牌]]!![[文件:b.svg|x20px|替代=銀牌|提示]]\n|-\n|1||2": "金牌|银牌/1|2",
    "!甲!!乙\n|-\n|[[File:a.svg|11px|alt=下降]]3%||[[File:Decrease2.svg|11px]]4%": "甲|乙/下降 3%|▼4%",
    "!甲!!乙\n|-\n|[[File:a.svg|22px|border|嵐國國旗]] [[嵐國]]||[[File:a.svg|22px|alt=嵐國]]林霧": "甲|乙/岚国|岚国 林雾",
    "!甲!!乙\n|-\n|[[File:a.jpg|120px|老橋]]1||[[File:a.jpg|thumb|20px|alt=橋]][[File:a.svg|center|20px]]2": "甲|乙/1|2",
    "!甲\n|-\n|<div class=legend><span style='color:red'>&nbsp;</span> [[嵐山]]板塊</div>": "甲/岚山板块",
    "!甲\n|-\n|\n{|\n|+乙\n|<ol><li>丙</ol>\n|}\n|-\n|1\n|-\n|2\n|-\n|3": "甲/乙 丙/1/2/3",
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
        ("{| class=wikitable\n!甲!!乙\n|-\n|\n==東==\n|2", "甲|乙/东|2"),
        ("<table><tr><th>甲<tr style='display:none'><td>0<tr><td>1</table>", "甲/1"),
        ("<div style='float: right'><table><tr><th>甲<tr><td>1</table></div>", "甲/1"),
        ('<div class="thumb tright">\n{| class=wikitable\n!甲\n|-\n|1\n|}\n</div>', "甲/1"),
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


def test_a_table_of_more_cells_than_a_page_can_hold_spares_the_prose_and_the_next_table():
    table = "{| class=wikitable" + ("\n|-\n|" + "||".join("a" * 100)) * 3400 + "\n|}"
    document = clean_page(f"甲是河。\n{table}\n乙是山。\n{{| class=wikitable\n!丙\n|-\n|1\n|}}", whole=True)
    assert write_markdown(document).text == "甲是河。\n\n乙是山。\n\n| 丙 |\n| --- |\n| 1 |"
    assert losses_of(document) == {("table", "wikitable"): (1, len(table))}


def test_a_cell_across_the_top_is_a_line_above_the_table():
    rows = "|+支流\n|-\n|colspan=2|截至2020年\n|-\n!甲!!乙\n|-\n|1||2"
    caption, table = clean(f"{{| class=wikitable\n{rows}\n|}}", format="markdown").split("\n\n")
    assert (caption, grid(table)) == ("支流 截至2020年", "甲|乙/1|2")


def test_icons_and_legends_outside_cells_are_dropped_and_counted():
    document = clean_page("[[File:a.svg|20px|國旗]]嵐國很小。\n<div class=legend>山地</div>", whole=True)
    assert write_markdown(document).text == "岚国很小。"
    assert losses_of(document)["caption", "(icon or legend)"][0] == 2
