"""Small inputs with what a reader sees. All are model-written and model-labelled, `cases.jsonl` too."""

import datetime
import gzip
import json
import re
from pathlib import Path

import pytest

from zhcorpus import clean
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.write.text import write_text

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()]
MORE = {
    # Markup
    "甲[[文件:a.jpg|thumb|見[[乙]]和[http://a.example 丙]]]丁[[Media:a.ogg|錄音]]": "甲丁录音",
    "見[[:Category:河流]]與[[wikt:霧|霧]]": "见Category:河流与雾",
    "矩陣[[1,2],[3,4]]和a[b[0]]與{{1,2},{3}}": "矩阵[[1,2],[3,4]]和a[b[0]]与{{1,2},{3}}",
    "甲\n乙。\nsome\nwords": "甲乙。some words",
    "H<sub>2</sub>O、km<sup>2</sup>、e<sup>x+1</sup>、2<sup>nd</sup>甲<sup>[1]</sup>": "H2O、km²、e^(x+1)、2nd甲",
    '<ruby>漢<rp>(</rp><rt>hàn</rt><rp>)</rp></ruby><span style="display:none">隱</span>字': "汉字",
    "&lt;b&gt; &amp;amp; &#x5C71;&mdash;&bogus; a?b&copy=1": "<b> &amp; 山—&bogus; a?b&copy=1",
    "&#42;甲": "*甲",
    "調用f()，或<code>{a:{b: [[]]}}  ()</code>": "调用f()，或{a:{b: [[]]}}  ()",
    "<code>[[說明|見]]<nowiki>''</nowiki></code>": "見''",
    '例：\n<syntaxhighlight lang="c">\nif (a) {\n  b[[0]];  // 說\n}\n</syntaxhighlight>\n完。': "例：\nif (a) {\n  b[[0]];  // 說\n}\n完。",
    "<poem>\n床前，\n:明月。\n</poem>": "床前，\n明月。",
    "<math>\\{{a}\\}\n|x|</math>與<chem>H2O</chem>": "$\\{{a}\\} |x|$与$\\ce{H2O}$",
    "甲。\n<table><tr><td><table><tr><td>乙</table>丙</td></tr></table>\n丁。": "甲。\n\n丁。",
    "<ul><li>甲</li><li>乙</li></ul>": "甲\n乙",
    "; 甲 : 乙": "甲：乙",
    "甲。\n----\n乙。": "甲。\n\n乙。",
    "甲。\n== 資源 ==\n盛產煤礦。\n== 來源 ==\n* 某書": "甲。\n\n资源\n\n盛产煤矿。",
    "甲。\n== 參見 ==\n* 乙\n== 後記 ==\n丙。\n== 延伸閱讀 ==\n丁。": "甲。\n\n后记\n\n丙。",
    "本站有兩個月台，配置如下：\n{|\n|甲\n|}\n乙。": "本站有两个月台。\n\n乙。",
    "成員如下：\n[[File:a.jpg]]\n* 甲": "成员如下：\n甲",
    "甲\r\n\r\n乙\x01\x05": "甲\n\n乙",
    # Parser functions
    "{{#if: |甲|乙}}{{#if:x|a=b}}{{#ifeq:01|1|丙|丁}}{{#ifexpr:2>3|戊|己}}": "乙a=b丙己",
    "{{#switch:b|a=甲|b|c=乙|丙}}{{#switch:z|a=甲|#default=丁}}{{#switch:z|a=甲|戊}}": "乙丁戊",
    "{{#expr:1/3}} {{#expr:2^3 mod 5 + -2^2}} {{#expr:1234.567 round -1}} {{#expr:2.5 round 0}}": "0.33333333333333 7 1230 3",
    "{{formatnum:1234567.8912}} {{formatnum:1,234|R}} {{uc:a}}{{padleft:7|3}}": "1,234,567.8912 1234 A007",
    "{{#time:Y年n月j日|2020-03-04}}": "2020年3月4日",
    "甲{{#tag:ref|乙|group=注}}{{{1|丙}}}": "甲丙",
    "{{{{{|safesubst:}}}#if:a|甲=乙}}": "甲=乙",
    # Templates
    "{{Lang-ru|Туман}}、{{lang-grc|ὁμίχλη|omichle}}、{{langx|th|หมอก}}": "俄语：Туман、古希腊语：ὁμίχλη，转写：omichle、泰语：หมอก",
    "{{ lang_|ja|'''東'''}}-{{{lang|en|a}}}-{{Template:lang|zh-tw|雲}}": "東a雲",
    "{{link-ko|甲|갑|乙}}{{ill|丙|en|C}}{{Tsl|en|D|丁|戊}}": "乙丙戊",
    "{{ill|en|Mist|霧}}（{{lang-ko|운|雲}}）": "雾（韩语：운／雲）",
    "{{nihongo|霧|霧|Kiri|意為霧}}": "雾（霧，Kiri，意为雾）",
    "{{zh|s=雾|t=霧|p=wù}}": "简体中文：雾；繁体中文：霧；拼音：wù",
    "{{IPAc-en|ˈ|m|ɪ|s|t}}": "/ˈmɪst/",
    "{{convert|37|km}}、{{convert|6|ft|2|in|m}}、{{convert|12|kn}}": "37公里（23英里）、6英尺2英寸（1.88米）、12节（22公里每小时；14英里每小时）",
    "{{convert|-40|C|F}}、{{convert|5|to|8|kg|lb|1}}、{{convert|3|furl}}": "-40°C（-40°F）、5至8公斤（11.0至17.6磅）、3 furl",
    "{{convert|100|mi|km|order=flip}}": "160公里（100英里）",
    "{{GER}}、{{flag|Brazil}}、{{flagcountry|NED}}、{{ROC-1912}}": "德国、巴西、荷兰、中华民国",
    "{{coord|31|12|5|N|118|40|9|E}}、{{coord|-7.4|29.56}}": "31°12′5″N 118°40′9″E、7.4°S 29.56°E",
    "{{chem|SO|4|2-}}、{{frac|1|2|3}}、{{val|1.5|0.2|e=3|u=m}}": "SO4²⁻、1又2/3、(1.5±0.2)×10³ m",
    "{{start date|2001|5}}、{{dda|2000|1|2|1950|1|3}}、{{birth date and age|1990|6|8}}": "2001年5月、2000年1月2日（49岁）、1990年6月8日",
    "{{hlist|甲|乙}}{{color|red|丙}}{{math|1=a=b}}{{!}}": "甲、乙丙a=b|",
    # What cannot be known
    "甲（乙，{{wikidata|P1}}）是丙。": "甲（乙）是丙。",
    "他著有《{{wikidata|P1}}》，是作家。": "是作家。",
    "隊員來自甲、{{某國}}、乙等地。": "队员来自甲、乙等地。",
    "甲是鎮。截至2016年，人口為{{#property:P1082}}人。乙。": "甲是镇。乙。",
    "他畢業於{{某校}}，後來任教。": "后来任教。",
    "該塔曾兩度重建{{某標籤|time=2020}}。{{某註|a}}原高不詳。": "该塔曾两度重建。原高不详。",
    "{{某框|a=1}}'''甲'''是鎮。": "甲是镇。",
    "甲是鎮，高{{#expr:1/0}}米。": "甲是镇。",
    # Slips
    "甲<ref>乙。丙<ref>丁</ref>戊。": "甲乙。丙戊。",
    "名為{{lang|en|Mist}，是河。": "名为Mist，是河。",
    "是河{{fact它很長。": "是河它很长。",
    "生於[[甲鎮|乙]，卒於丙。": "生于乙，卒于丙。",
    "[[File:a.jpg|thumb|說明，見[[乙]]\n甲是河。": "甲是河。",
    "叫-{zh-cn:甲;zh-tw:乙}的河。{a}-b": "叫甲的河。{a}-b",
    "甲<math>x。\n\n乙<nowiki>[[丙]]。": "甲x。\n\n乙丙。",
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    assert re.fullmatch(case["expect"], clean(case["wikitext"]))


@pytest.mark.parametrize(("wikitext", "expected"), MORE.items(), ids=range(len(MORE)))
def test_reader_sees(wikitext, expected):
    assert clean(wikitext) == expected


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


def test_subject_outlives_its_clause_and_the_loss_is_counted():
    article = clean_page(
        "{{PAGENAMEBASE}}面積{{wikidata|P2046}}，位於河谷。\n== 參見 ==\n{{wikidata}}", title="奧維爾 (市鎮)"
    )
    assert write_text(article) == "奥维尔位于河谷。"
    assert (article.losses.uses, article.losses.characters) == ({"Wikidata": 1}, {"Wikidata": 5})


def test_ages_come_from_the_revision():
    article = clean_page("{{bda|1990|6|8}}，{{CURRENTYEAR}}年", date=datetime.date(2020, 6, 7))
    assert write_text(article) == "1990年6月8日（29岁），2020年"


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
    assert all(texts)
    assert [found for text in texts for found in hole.findall(re.sub(r"\$[^$]+\$", "x", text))] == []
