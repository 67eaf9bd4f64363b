"""What each flag means follows MediaWiki's converter."""

import pytest

from zhcorpus import clean
from zhcorpus.wikitext.cleaner import clean_page


@pytest.mark.parametrize(
    ("wikitext", "variant", "expected"),
    [
        ("-{H|于娜}-由于娜和于娜", "zh-tw", "由于娜和于娜"),
        ("-{A|軟體}-與軟體", "zh-cn", "軟體与軟體"),
        ("{{NoteTA|1=范围}}范围", "zh-tw", "范围"),
        ("-{H|軟體}-軟體", "zh-hans", "软体"),
        ("軟體-{-|軟體}-，軟體", "zh-cn", "软件，软体"),
        ("-{H|zh-cn:义国;zh-tw:義大利}-義大利", "zh-cn", "义国"),
        ("-{H|zh-Hans-CN:甲;zh-Hant-TW:乙;zh-Hant-HK:丙}-甲", "zh-hk", "丙"),
        ("-{H|乙=>zh-hans-cn:甲;丙=>zh-Hans-CN:甲}-乙丙", "zh-cn", "甲甲"),
        ("-{H|zh-tw:乙;zh-cn:甲；zh-hk:丙}-乙", "zh-cn", "乙"),
        ("-{zh-hans;zh-hant|軟體}-", "zh-cn", "软体"),
        ("-{zh-cn;zh-tw|軟體}-", "zh-cn", "软件"),
        ("-{H|zh-cn:甲;zh-tw:乙}--{zh-cn|乙}-", "zh-cn", "甲"),
        ("-{zh-hant|軟體}-", "zh-cn", "軟體"),
        ("-{D|zh-cn:甲;zh-tw:乙;丙=>zh-hk:丁}-", "zh-cn", "大陆：甲；臺灣：乙；丙⇒香港：丁；"),
        ("-{D|zh-cn:甲;zh-tw:乙}-乙", "zh-cn", "大陆：甲；臺灣：乙；乙"),
        ("-{H;D|zh-cn:甲;zh-tw:乙}-乙", "zh-cn", "大陆：甲；臺灣：乙；甲"),
        ("-{N|zh-tw}-與-{N|zh-Hant-HK}-", "zh-cn", "臺灣与香港"),
    ],
)
def test_markup_is_read_as_mediawiki_reads_it(wikitext, variant, expected):
    assert clean(wikitext, variant=variant) == expected


@pytest.mark.parametrize("switch", ["__NOCC__", "__nocontentconvert__", "__不轉換內容__"])
def test_a_page_can_ask_to_stay_as_written(switch):
    document = clean_page(f"{switch}{{{{NoteTA|T=甲}}}}軟體与-{{後}}-[[Category:軟體]]", title="軟體")
    assert (document.title, document.categories) == ("軟體", ["软件"])
    assert clean(f"{switch}軟體与-{{後}}-") == "軟體与後"


@pytest.mark.parametrize("switch", ["__NOTC__", "__NOTITLECONVERT__", "__不转换标题__"])
def test_a_page_can_ask_to_keep_its_title(switch):
    assert clean_page(f"{switch}-{{T|甲}}-", title="軟體").title == "軟體"
    assert clean(f"{switch}軟體") == "软件"


def test_a_switch_that_is_quoted_is_only_text():
    assert clean("<nowiki>__NOCC__</nowiki>軟體") == "__NOCC__软件"
