import pytest
from support.wikis import as_templates, document_in, losses_of, wiki_of

from zhcorpus import clean
from zhcorpus.wikitext.write.markdown import infoboxes_of

TEMPLATES = {
    "Infobox": "{{#invoke:Infobox|infobox}}",
    "河流": "#REDIRECT [[Template:Infobox river]]",
    "Infobox river": "{{Infobox river/core|len={{{length|{{{長度|}}}}}}|kind={{{kind|}}}|in={{{in|}}}|more={{{more|}}}}}",
    "Infobox river/core": """{{Infobox
|label10 = 長度 |data10 = {{#if:{{{len|}}}|{{{len}}}公里}}
|label2 = {{{kind|}}} |data2 = {{{in|}}}
|data11 = {{{more|}}}
}}""",
    "Infobox town": """{{Infobox|image = {{{image|}}}
|label1 = 鎮長 |data1 = {{#invoke:Wikidata|getValue|P6|{{{mayor|FETCH_WIKIDATA}}}}}
|data2 = {{{別稱|}}}
|header3 = {{#if:{{{area|}}}|面積}} |label4 = &nbsp;•&nbsp;總計 |data4 = {{{area|}}}
|label5 = 區域 |data5 = {{#if:{{{code|}}}|{{#invoke:Regions|name}}區}}
}}""",
    "Infobox child": "{{Infobox|child=yes|label1=水深|data1={{{1}}}}}",
    "Infobox office": "{{Infobox|header1={{{a}}}|label2=前任|data2={{{b}}}|header3={{{c}}}|label4=前任|data4={{{d}}}}}",
    "Infobox tune": """{{#invoke:Unsubst-infobox||$params=by,time|$B={{Infobox
|label1 = 作曲 |data1 = {{#invoke:StringReplace|replace_all|{{{by|}}}|、|<br />}}
|label2 = 時長 |data2 = {{#invoke:Hms|main|duration={{{time|}}}}}
}}}}""",
    "Infobox king": """{{Infobox|above={{{name|}}}|caption={{{caption|}}}|subheader={{{style|}}}
|subheader2 = {{#if:{{{reign|}}}|<b>[[在位]]</b>：{{{reign}}}<br>前任: {{{before}}}}}
|header1 = 個人資料 |label2 = 父 |data2 = {{{father|}}}
|header3 = 陵墓 |label4 = 地點 |data4 = {{{tomb|}}}
|header5 = 著作 |data6 = {{{works|}}}
|header7 = 疆域 |label8 = • 總計 |data8 = {{{area|}}} |label9 = 年號 |data9 = {{{era|}}}
|below = {{#if:{{{note|}}}|<small>附註：{{{note}}}</small>}}
}}""",
    "獎牌": "|-\n|[[File:a.svg|16px|金牌]]||{{{1}}}||{{{2}}}",
    "手製": "{| class=infobox\n!colspan=2|{{{1}}}\n|-\n!人口\n|3\n|-\n!colspan=2|氣候\n|-\n!類型\n|溫和\n|-\n|colspan=2|網站：{{{2}}}\n|}",
    "Max": "{{#invoke:Math|max}}",
    "Vgr": "{{#invoke:Vgr|main}}",
    "Infobox3cols": "{{#invoke:Infobox3cols|infobox}}",
    "Infobox player": """{{Infobox3cols|label1=位置|data1={{{at|}}}
|label2={{{years|&nbsp;}}} |data2a={{{club|}}} |data2b={{{games|}}} |data2c={{{goals|}}}
}}""",
    "Infobox military conflict": "{{#invoke:Infobox military conflict|main}}",
    "Infobox lua": "{{#invoke:Infobox river|main}}",
    "戰役": "{| class=\"infobox\"\n|-\n|'''日期'''||{{{date}}}\n|-\n|{{{side1}}}||{{{side2}}}\n|}",
}


@pytest.fixture(scope="module")
def wiki():
    with wiki_of(as_templates(TEMPLATES)) as opened:
        yield opened


@pytest.mark.parametrize(
    ("wikitext", "fields"),
    [
        ("{{河流|長度=37|kind=省份|in=嵐州}}", "省份：岚州/长度：37公里"),
        ("{{河流|length=37|more={{Infobox child|2米}}}}", "长度：37公里/水深：2米"),
        ("{{河流|kind=省份|in=\n* 嵐州\n* 青州<br>（東部）}}", "省份：岚州、青州（东部）"),
        ("{{河流|in=嵐州|length={{wikidata}}}}", ""),
        ("{{Infobox town|image=a.jpg|mayor=林霧|別稱=茶鄉|area=8|code=1}}", "镇长：林雾/别称：茶乡/面积（总计）：8"),
        ("{{Infobox office|a=縣長|b=甲|c=省長|d=乙}}", "前任（县长）：甲/前任（省长）：乙"),
        ("{{Infobox tune|by=林霧、陳嵐|time=4:05}}", "作曲：林雾、陈岚/时长：4:05"),
        ("{{Infobox tune|time={{Max|3|12}}}}", "时长：12"),
        ("{{河流|kind=開放|in={{Vgr|JP|1998年|冰島|1999年|NA|}}}}", "开放：日本：1998年、冰岛：1999年"),
        ("{{Infobox player|at=前鋒|years=1998年|club=嵐州隊|games=30|goals=7}}", "位置：前锋/1998年：岚州队、30、7"),
        ("{{Infobox player|years=1998年|club=嵐州隊|goals=7}}", "1998年：岚州队、—、7"),
        ("{{Infobox player|years=1998年|club=嵐州隊}}", "1998年：岚州队"),
        ("{{Infobox player|at=前鋒|club=嵐州隊}}", "位置：前锋"),
        (
            "{{Infobox military conflict|image=a.jpg|date=1931年|result=停戰|combatant1=東軍|combatant1a=南軍"
            "|combatant2=西軍|strength2=300人|casualties3=平民9人}}",
            "日期：1931年/结果：停战/参战方（第1方）：东军、南军/参战方（第2方）：西军/兵力（第2方）：300人/伤亡与损失：平民9人",
        ),
        (
            "{{Infobox military conflict|status=進行中|result=停戰|combatant3=北軍|casualties3=9人}}",
            "状态：进行中/参战方（第3方）：北军/伤亡与损失（第3方）：9人",
        ),
        ("{{戰役|date=1931年|side1=東軍|side2=西軍}}", "日期：1931年"),
        ("{{Infobox king|reign=1428年|before=林曠|note=追封}}", "在位：1428年/前任：林旷/附注：追封"),
        ("{{Infobox king|name=林嵐|style=嵐國皇帝|father=林曠}}", "岚国皇帝/父：林旷"),
        ("{{Infobox king|tomb=嵐山|works=《霧集》}}", "陵墓（地点）：岚山/著作：《雾集》"),
        ("{{Infobox king|area=8|era=永和}}", "疆域（总计）：8/年号：永和"),
        ("{{手製|霧溪鎮|無}}", "人口：3/气候（类型）：温和/网站：无"),
        (
            "{| class=infobox\n!獎牌記錄\n|-\n|代表嵐國\n|-\n|運動會\n{{獎牌|2008年|跳高}}\n{{獎牌|2012年|跳遠}}\n|}",
            "代表岚国/运动会：金牌、2008年、跳高/运动会：金牌、2012年、跳远",
        ),
        ("{{Infobox lua|人口=300|class=甲|圖片說明=老橋}}", "人口：300"),
        ("{{Infobox absent|人口=300|class=甲|照片=a.jpg}}", "人口：300"),
        ("{{Speciesbox|genus=Ilex|species=lanensis|status=LC}}", "保护状况：无危/属：Ilex/二名法：Ilex lanensis"),
    ],
)
def test_labels_are_those_of_the_wiki_and_none_is_guessed(wiki, wikitext, fields):
    lines = wiki.clean(wikitext, format="markdown").splitlines()
    assert "/".join(line.removeprefix("- ") for line in lines) == fields


def test_a_value_with_no_label_is_counted(wiki):
    assert losses_of(document_in(wiki, "{{河流|in=嵐州}}", whole=True)) == {("field", "(no label)"): (1, 2)}


def test_the_name_a_caption_and_the_keys_that_we_do_not_read_are_counted(wiki):
    document = document_in(
        wiki, "{{Infobox king|name=林嵐|caption=畫像|father=林曠}}{{Taxobox|genus=甲|diversity=9種}}", whole=True
    )
    headers = {
        ("field", "(header)"): (1, 4),
        ("field", "(no label)"): (3, 6),
    }  # One is general, and three head nothing.
    assert losses_of(document) == headers | {("field", key): (1, 2) for key in ("above", "caption", "diversity")}


def test_a_colon_in_the_articles_own_words_makes_no_label(wiki):
    document = document_in(wiki, "{{Infobox king|style=嵐國：末代}}", whole=True)
    assert infoboxes_of(document)[0]["fields"] == [{"label": "", "value": "岚国：末代"}]


def test_the_column_has_the_templates_name_and_plain_text(wiki):
    document = document_in(wiki, "{{河流|length=<nowiki>*3*</nowiki>}}甲。", whole=True)
    assert infoboxes_of(document) == [{"name": "河流", "fields": [{"label": "长度", "value": "*3*公里"}]}]


def test_an_infobox_follows_the_text_of_its_own_section():
    wikitext = "{{Infobox a|類型=電影}}甲。\n== 原聲帶 ==\n{{Infobox b|類型=專輯}}乙。"
    assert clean(wikitext, format="markdown") == "甲。\n\n- 类型：电影\n\n## 原声带\n\n乙。\n\n- 类型：专辑"
