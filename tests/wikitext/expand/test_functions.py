import datetime

import pytest

from zhcorpus import clean
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.write.text import write_text


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("{{#if: |甲|乙}}{{#if:x|a=b}}{{#ifeq:01|1|丙|丁}}{{#ifexpr:2>3|戊|己}}", "乙a=b丙己"),
        ("{{#switch:b|a=甲|b|c=乙|丙}}{{#switch:z|a=甲|#default=丁}}{{#switch:z|a=甲|戊}}", "乙丁戊"),
        ("{{#expr:1/3}} {{#expr:2^3 mod 5 + -2^2}} {{#expr:1234.567 round -1}} {{#expr:2.5 round 0}}", "0.33333333333333 7 1230 3"),
        ("{{formatnum:1234567.8912}} {{formatnum:1,234|R}} {{uc:a}}{{padleft:7|3}}", "1,234,567.8912 1234 A007"),
        ("{{#time:Y年n月j日|2020-03-04}}、{{#time:Y-m-d|4 March 2020 +1 day}}", "2020年3月4日、2020-03-05"),
        ("{{#titleparts:a/b/c|2}} {{#titleparts:a/b/c|1|2}} {{#titleparts:a/b/c|-1|2}}", "A/b b b"),
        ("{{#iferror:{{#expr:1/0}}|甲|乙}}{{#iferror:丙|丁}}", "甲丙"),
        ("甲{{#tag:ref|乙|group=注}}{{{1|丙}}}", "甲丙"),
        ("{{{{{|safesubst:}}}#if:a|甲=乙}}", "甲=乙"),
        ("{{#若:a|甲}}{{#開關:b|b=乙}}{{大寫:c}}__無目錄__", "甲乙C"),
        ("甲是河。它{{#ifeq:{{wikidata|P1}}|a|有|沒有}}橋。", "甲是河。"),
        ("甲是河。它有{{#switch:{{#property:P1}}|a=一|兩}}座橋。", "甲是河。"),
        ("甲是河。它長{{#expr:{{wikidata|P1}} * 2}}里。", "甲是河。"),
        ("{{PAGENAME:Template:Ab/c}} {{SUBPAGENAME:模板:Ab/c}} {{SUBPAGENAME:Ab/c}} {{NAMESPACE:image:a}}", "Ab/c c Ab/c File"),
        ("{{#ifeq:&amp;|&|甲|乙}}{{#ifeq:123456789012345678|123456789012345679|丙|丁}}{{#switch:z|#DEFAULT=戊}}", "甲丁戊"),
        ("{{#if:\u3000|甲|乙}}{{#switch:b|a=丙|{{lc:B}}|c=丁|b=戊}}", "甲丁"),
        ("{{#time:H時i分|2020-03-04 3:05 PM}} {{#time:j日H時|2020-03-04 03:00+08:00}} {{#time:Y-m-d|2020-00-00}}", "15时05分 3日19时 2019-11-30"),
        ("{{#time:xoY年n月j日G時|20200304050607}}", "109年3月4日5时"),
        ("{{#expr:1/20000}} {{#expr:3 &lt; 4}} {{formatnum:1.0E+15}} {{formatnum:-5}}", "5.0E-5 1 1,000,000,000,000,000 −5"),
        ("{{plural:2|2=兩|一|多}}{{plural:1|一|多}}{{plural:3|一|多}}", "两一多"),
        ("-{H|zh-cn:水;zh-tw:山}-\n a = b\n\n山", "a = b\n\n水"),
        ("甲是河。建於{{#time:Y|2020-03-04 3:05 PM+2 weeks}}年。", "甲是河。"),
        ("甲是河。名為{{#language:ja}}。", "甲是河。"),
        ("甲是河。網址是{{fullurl:甲}}。\n\n見[{{fullurl:甲}} 此頁]。", "甲是河。\n\n见此页。"),
        ("甲是河。長{{{1}}}里。", "甲是河。"),
        ("甲是河。{{subst:lang|en|a}}很長。", "甲是河。"),
        ("甲流入{{#ifexist:乙湖|[[乙湖]]|乙湖}}。", "甲流入乙湖。"),  # Both branches show the same words.
    ],
)  # fmt: skip
def test_a_function_gives_what_mediawiki_gives(wikitext, expected):
    assert clean(wikitext) == expected


def test_ages_and_today_come_from_the_revision():
    article = clean_page("{{bda|1990|6|8}}，{{CURRENTYEAR}}年", date=datetime.date(2020, 6, 7))
    assert write_text(article).text == "1990年6月8日（29岁），2020年"
