"""What the entries of our tables show. The expected texts are model-written, from the templates' sources."""

import pytest

from zhcorpus import clean
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.renderers.registry import find_entry, names_in

SHOWN = {
    "{{Lang-ru|Туман}}、{{lang-grc|ὁμίχλη|omichle}}、{{langx|th|หมอก}}": "俄语：Туман、古希腊语：ὁμίχλη，转写：omichle、泰语：หมอก",
    "{{ lang_|ja|'''東'''}}-{<!---->{{lang|en|a}}}-{{Template:lang|zh-tw|雲}}": "東a雲",
    "{{link-ko|甲|갑|乙}}{{ill|丙|en|C}}{{Tsl|en|D|丁|戊}}": "乙丙戊",
    "{{ill|en|Mist|霧}}（{{lang-ko|운|雲}}）": "雾（韩语：운／雲）",
    "{{nihongo|霧|霧|Kiri|意為霧}}、{{nihongo||霧|Kiri}}、{{nihongo|霧}}": "雾（霧，Kiri，意为雾）、Kiri（霧）、雾",
    "{{zh|s=雾|t=霧|p=wù}}": "简体中文：雾；繁体中文：霧；拼音：wù",
    "{{lang-mnc|ᡨᠠᠯᠮᠠᠨ|v=talman}}、{{langWithName|ru|俄語|Туман}}": "满语：ᡨᠠᠯᠮᠠᠨ，穆麟德：talman、俄语：Туман",
    "{{kor|무|霧|Mu|名=南}}、{{kor|무|無注=是}}": "韩语：무／霧 Mu、무",
    "{{IPAc-en|ˈ|m|ɪ|s|t}}、{{IPA-en|mɪst}}": "/ˈmɪst/、英语发音：/mɪst/",
    "{{Vgname|霧|en=Mist|cn=雾|tw=迷霧|hk=tw|aka=煙}}": "《雾》（英语：Mist，台湾、香港译作“迷雾”，又译作“烟”）",
    "{{地区用词|cn=鼠标|tw=滑鼠|hk=tw|as=稱}}、{{地区用词|cn=甲}}": "鼠标（台湾、香港称滑鼠）、甲",
    "{{convert|37|km}}、{{convert|6|ft|2|in|m}}、{{convert|12|kn}}": "37公里（23英里）、6英尺2英寸（1.88米）、12节（22公里每小时；14英里每小时）",
    "{{convert|-40|C|F}}、{{convert|5|to|8|kg|lb|1}}、{{convert|3|e6t/a}}": "-40°C（-40°F）、5至8公斤（11.0至17.6磅）、3×10⁶吨每年",
    "{{convert|100|mi|km|order=flip}}、{{height|ft=6|in=2}}": "160公里（100英里）、6英尺2英寸（1.88米）",
    "甲是河。長{{convert|3|furl}}。": "甲是河。",
    "{{GER}}、{{flag|Brazil}}、{{flagcountry|NED}}、{{ROC-1912}}": "德国、巴西、荷兰、中华民国",
    "{{coord|31|12|5|N|118|40|9|E}}、{{coord|-7.4|29.56}}": "31°12′5″N 118°40′9″E、7.4°S 29.56°E",
    "{{chem|SO|4|2-}}、{{chem|14|6|C}}、{{chem2|SO4(2-)}}、{{化學式|鐵|1|3}}": "SO4²⁻、¹⁴C、SO4²⁻、Fe³⁺",
    "{{frac|1|2|3}}、{{frac|4}}、{{sfrac|a+b|2}}、{{sqrt|2}}、{{sqrt|x|3}}": "1又2/3、1/4、(a+b)/2、√2、³√x",
    "{{val|1.5|0.2|e=3|u=m}}、{{val|1.5|0.2|0.1}}、{{scinote|12000}}": "(1.5±0.2)×10³ m、1.5+0.2−0.1、1.2×10⁴",
    "{{start date|2001|5}}、{{dda|2000|1|2|1950|1|3}}、{{birth date and age|1990|6|8}}": "2001年5月、2000年1月2日（49岁）、1990年6月8日",
    "{{bd|||1981年|}}、{{film date|2001|5|4|香港|2002|1|2}}、{{by|1998年}}": "－1981年、2001年5月4日（香港）、2002年1月2日、1998年",
    "甲是書。它出版於{{start date}}。": "甲是书。",
    "{{hlist|甲|乙}}{{color|red|丙}}{{math|1=a=b}}{{!}}": "甲、乙丙a=b|",
    "{{flatlist|\n* 甲\n* 乙\n}}、{{CNY|5}}、{{JPY|5}}": "甲、乙、人民币5元、¥5",
    "{{increase}}3%、{{decrease}}3%、{{tick}}、{{convert|150|e6km|mi|disp=out}}": "▲3%、▼3%、✓、93,000,000英里",
    "{{quote box|quote=橋在人在。|source=—林霧}}": "桥在人在。\n——林雾",
    "{{harvtxt|Lin|Su|1988}}證明了它。": "Lin & Su (1988)证明了它。",
    "{{rquote|right|橋在人在。|林霧}}": "桥在人在。\n——林雾",
    "甲是河。{{cite web|title=乙}}\n* {{cite book|last=Lin|first=W.|title=丙|year=1931}}": "甲是河。\nLin, W. 丙. 1931.",
}


@pytest.mark.parametrize(("wikitext", "expected"), SHOWN.items(), ids=range(len(SHOWN)))
def test_an_entry_shows_what_its_template_shows(wikitext, expected):
    assert clean(wikitext) == expected


def test_each_reader_gets_their_own_word_first():
    assert clean("{{地区用词|cn=鼠标|tw=滑鼠}}", variant="zh-tw") == "滑鼠（中國大陸作鼠標）"


@pytest.mark.parametrize("name", names_in(table("templates")["checked"]))
def test_every_checked_name_has_an_entry(name):
    assert find_entry(name).is_checked
