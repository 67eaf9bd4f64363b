"""What the dump's own Template pages decide. All pages here are invented."""

import pytest
from support.wikis import as_templates, document_in, losses_of, wiki_of

TEMPLATES = {
    "線": "[[{{{1}}}線|{{{1}}}{{#if:{{{2|}}}|{{{2}}}|本}}線]]<noinclude>說明[[Category:模板]]</noinclude>",
    "Line": "#REDIRECT [[Template:線]]",
    "Only": "說明<onlyinclude>{{線|{{{name|甲}}}}}</onlyinclude>",
    "Eng": "#REDIRECT [[Template:Lang-en]]",
    "Ring": "#REDIRECT [[Template:Ring]]",
    "Dis": "#REDIRECT [[Template:Disambig]]",
    "Note": "<ref>{{{1}}}</ref>",
    "Lua": "{{#invoke:Lua|main}}",
    "Loop": "甲{{Loop}}{{Loop}}",
    "Double": "{{{1}}}{{{1}}}" * 10,
    "人口": "{{#switch:{{{1}}}|" + "|".join(f"{code}={code + 7}" for code in range(5000)) + "}}",
    "國家": "嵐國",
    "台灣": "寶島",
    "河口": "<!-- <noinclude> --><nowiki><noinclude></nowiki><includeonly >甲</includeonly><noinclude>乙",
    "簡介": "#REDIRECT [[嵐江]]",
    "Twice": "#REDIRECT [[Template:Line]]",
    "Thrice": "#REDIRECT [[Template:Twice]]",
    "Given": "{{#ifeq:{{{1|a}}}|{{{1|b}}}|有|無}}{{#ifeq:{{{2}}}|{{{3}}}|同|異}}",
    "Noted": "{{#invoke:Lua|main}}<ref>甲</ref>",
    "Verse": "<poem>{{{1}}}<noinclude>示例</noinclude></poem>",
    "Tracked": "<span>{{{1}}}</span>{{#invoke:Tracking|main}}{{#invoke:Lua|main}}",
    "Labelled": "<span>人口為</span>{{#invoke:Lua|main}}",
    "Echo": "{{{1}}}",
    # These names are in our tables too, or fit one of their families.
    "Sandbox": "沙盒遊戲",
    "Infobox sentence": "它是一條河。",
    "Usd": "美金{{{1}}}元",
    "Cny": "{{{1}}}至{{{2}}}元",
    "FRA": "法蘭西",
    "DAB": "民建聯",
    "Lang-xx": "某語：{{{1}}}",
    "Height": "{{#invoke:Height|main}}",
    "Nowrap": "這是頁面的源碼，但我們的條目已經核對過。",
    # What a template is shows in what it ends up calling.
    "Ambox": "{{#invoke:Message box|ambox}}",
    "待改": "{{#invoke:Unsubst||$B={{Ambox|text={{{1|}}}需要改進。}}}}",
    "Navbox": "{{#invoke:Navbox|navbox}}",
    "河流": "{{Navbox|list1=[[東溪]]是支流。}}<includeonly>[[Category:河流]]</includeonly>",
    "資料": '{| class="infobox"' + "\n|-\n|{{{1}}}" * 200 + "\n|}",
    "存疑": '{{{1|}}}<sup class="noprint">[存疑]</sup>',
    "歧義": '<div class="dmbox">這是消歧義頁。</div>__DISAMBIG__',
    "表頭": '{| class="wikitable"\n!站',
    "表尾": "|}",
    "分欄": '{| role="presentation"\n|',
    "有無": "{{#ifexist:{{{1}}}|有|無}}",
}
OTHER_PAGES = {"雾溪": "#REDIRECT [[首頁]]", "A&B": "甲。", "嵐江": "甲<onlyinclude>{{国家}}的江</onlyinclude>乙"}


@pytest.fixture(scope="module")
def wiki():
    with wiki_of(as_templates(TEMPLATES) | OTHER_PAGES) as opened:
        yield opened


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("屬於{{線|鷺羽}}和{{line|山|支}}。", "属于鹭羽本线和山支线。"),
        ("屬於{{only|name=乙}}。", "属于乙本线。"),
        ("屬於{{線\n|1 = 甲\n|2 = 支\n}}。", "属于甲支线。"),
        ("名為{{eng|Mist}}。", "名为英语：Mist。"),
        ("他畢業於甲{{note|乙}}，後來任教。", "他毕业于甲，后来任教。"),
        ("甲是鎮。人口為{{lua}}人，高為{{ring}}米。", "甲是镇。"),
        ("甲是鎮。名為{{loop}}。", "甲是镇。"),
        ("甲是鎮。名為" + "{{double|" * 20 + "乙" + "}}" * 20 + "。", "甲是镇。"),
        ("{{国家}}、{{台湾}}、{{{{#if:1|国}}家}}", "岚国、宝岛、岚国"),
        ("{{河口}}", "<noinclude>甲"),
        ("{{:岚江}}、{{簡介}}", "岚国的江、岚国的江"),
        ("屬於{{twice|甲}}。\n\n屬於{{thrice|甲}}。", "属于甲本线。"),
        ("{{given|<ref>甲</ref>}}、{{given}}", "有异、无异"),
        ("甲是鎮。人口為{{noted}}人。", "甲是镇。"),
        ("甲是鎮。名為{{echo|乙|{{lua}}=丙}}。", "甲是镇。"),
        ("{{echo|\n== 歷史 ==\n建於宋代。}}", "历史\n\n建于宋代。"),
        ("甲{{echo|1=<code>a=b</code>}}、{{echo|<code>c|d</code>}}", "甲a=b、c"),
        ("{{verse|橋在人在}}", "桥在人在"),
        ("以<code>{{</code>開始，以<code>}}</code>結束。", "以{{开始，以}}结束。"),
        ("甲是鎮。名為{{tracked|乙}}。{{labelled}}。", "甲是镇。名为乙。"),
        ("有{{人口|4000}}人。", "有4007人。"),
        ("甲[[bild:a.jpg|乙]]", "甲"),
        ("甲。\n{{表頭}}\n|-\n|乙\n{{表尾}}\n丙。", "甲。\n\n丙。"),
        ("{{分欄}}\n東橋是石橋。\n|\n西橋是木橋。\n{{表尾}}", "东桥是石桥。\n\n西桥是木桥。"),
        ("{{有無|霧溪}}{{有無|A&B}}{{有無|嵐山}}{{有無|Template:線}}", "有有无有"),
    ],
)
def test_a_template_is_expanded_as_mediawiki_does(wiki, wikitext, expected):
    assert wiki.clean(wikitext) == expected


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("這是{{sandbox}}。", "这是沙盒游戏。"),
        ("{{Infobox sentence}}", "它是一条河。"),
        ("值{{usd|5}}。", "值美金5元。"),
        ("{{FRA}}、{{DAB}}、{{lang-xx|a}}", "法兰西、民建联、某语：a"),
        ("高{{height|m=2}}。", "高2米（6.6英尺）。"),  # Our entry stands in, because the page ends in Lua.
        ("甲是鎮。值{{cny|5|{{lua}}}}。", "甲是镇。"),  # Here only the argument is unknown, so it does not.
        ("{{nowrap|甲}}", "甲"),
    ],
)
def test_only_a_checked_entry_overrules_the_dump(wiki, wikitext, expected):
    document = document_in(wiki, wikitext)
    assert (wiki.clean(wikitext), document.is_disambiguation) == (expected, False)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("待改", "banner"), ("河流", "navigation"), ("資料", "infobox"), ("Note", "note")],
)
def test_a_template_is_dropped_for_what_it_calls_and_counted_under_its_own_name(wiki, name, reason):
    wikitext = f"{{{{{name}|乙}}}}\n甲是河。"
    document = document_in(wiki, wikitext)
    assert (wiki.clean(wikitext), document.categories) == ("甲是河。", [])
    assert losses_of(document) == {(reason, name): (1, len(name) + 2)}


def test_a_hole_is_counted_under_the_name_in_the_article(wiki):
    assert losses_of(document_in(wiki, "人口為{{lua}}人。")) == {("unknown_template", "Lua"): (1, 5)}


@pytest.mark.parametrize("name", ["dis", "歧義"])
def test_a_template_can_mark_a_disambiguation_page(wiki, name):
    assert document_in(wiki, f"甲\n{{{{{name}}}}}").is_disambiguation


def test_rules_among_the_arguments_of_a_box_count(wiki):
    assert wiki.clean("{{河流|{{NoteTA|1=zh-cn:罗温;zh-tw:洛汶}}}}\n洛汶是港口。") == "罗温是港口。"


def test_our_tables_say_nothing_of_a_wiki_in_another_language():
    with wiki_of({"Template:Lang-en": "English: {{{1}}}"}, "elwikivoyage") as greek:
        assert greek.clean("{{lang-en|Mist}}. It is {{convert|3|km}} long. It is cold.") == "English: Mist. It is cold."
