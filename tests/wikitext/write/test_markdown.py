"""The whole article. All pages here are invented, and the expected texts are model-written."""

import pytest
from support.wikis import losses_of

from zhcorpus import ZhcorpusError, clean
from zhcorpus.wikitext.cleaner import clean_page

WRITTEN = {
    "甲。\n= 乙 =\n丙。\n==== C# ====\n丁。\n== 參見 ==\n* 戊": "甲。\n\n## 乙\n\n丙。\n\n#### C\\#\n\n丁。",
    # Lists
    "# 甲\n## 乙\n#* 丙\n#: 丁\n# 戊": "1. 甲\n   1. 乙\n   - 丙\n   - 丁\n2. 戊",
    "# 甲\n# {{wikidata}}\n# 丙": "1. 甲\n3. 丙",
    "* 甲\n:* 乙": "- 甲\n  - 乙",
    "; 甲\n: 乙\n: 丙\n; 丁 : 戊": "- 甲：乙\n  - 丙\n- 丁：戊",
    "; 標題\n* 甲\n\n: 縮排": "标题\n\n- 甲\n\n缩排",
    # Code, formulae and quotations
    "用<code>a`b</code>和<code><nowiki>''c''</nowiki></code>。": "用`` a`b ``和`''c''`。",
    "* 例：<source lang=C>\n```\n</source>": "- 例：\n\n  ````c\n  ```\n  ````",
    "<pre>\n  說\n</pre>": "```\n  說\n```",
    "<math>a</math>\n\n* <math>a<b>c</math>是乙。": "$$a$$\n\n- $a< b>c$是乙。",
    "他說：\n{{quote|甲。\n\n乙。|林霧}}\n丙。": "他说：\n\n> 甲。\n>\n> 乙。  \n> ——林雾\n\n丙。",
    # Text that looks like markup, and text that only seems to
    "1. 甲*乙*，&lt;b&gt;[a](b) &amp;amp; $1$": "1\\. 甲\\*乙\\*，\\<b>[a]\\(b) \\&amp; \\$1\\$",
    "2*3、a_b_c、1~2、US$5、a<5、[注]、1.5": "2*3、a_b_c、1~2、US$5、a<5、[注]、1.5",
}


@pytest.mark.parametrize(("wikitext", "expected"), WRITTEN.items(), ids=range(len(WRITTEN)))
def test_each_part_is_written_as_markdown(wikitext, expected):
    assert clean(wikitext, format="markdown") == expected


def test_the_title_comes_first_but_never_alone():
    assert clean("甲。", title="霧溪", format="markdown") == "# 雾溪\n\n甲。"
    assert clean("{{Navbox}}", title="霧溪", format="markdown") == ""


def test_another_format_is_refused():
    with pytest.raises(ZhcorpusError, match="text or markdown"):
        clean("甲", format="html")


def test_what_is_kept_is_not_counted_as_lost():
    wikitext = '甲。\n{| class="wikitable"\n!a\n|-\n|1\n|}\n{{Infobox 河流|長度=3|length=12}}'
    assert losses_of(clean_page(wikitext, whole=True)) == {("field", "length"): (1, 2)}
