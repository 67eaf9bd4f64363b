"""Markup with what a reader sees of it. The cases are model-written and model-labelled."""

import pytest

from zhcorpus import clean

SEEN = {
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
    "<ul><li>甲</li><li>乙</li></ul>": "甲\n乙",
    "; 甲 : 乙": "甲：乙",
    "甲。\n----\n乙。": "甲。\n\n乙。",
    "甲\r\n\r\n乙\x01\x05": "甲\n\n乙",
    "x<sub>1</sub>2、a<sub>n+1</sub>、3<sup>1</sup>/<sub>2</sub>、2<sup>(x)</sup>": "x₁2、a_(n+1)、3又1/2、2^(x)",
    "<math>x</math><sub>0</sub>、FF<sub>16</sub>": "$x$₀、FF₁₆",
    "&#x2EBF0;&#x20000;": "\U0002ebf0\U00020000",
    '甲。<pages index="a.djvu" from=1 to=2 />乙。': "甲。乙。",
    # Tables
    "甲。\n<table><tr><th>乙<th>丙<tr><td>1<td>2</table>\n丁。": "甲。\n\n丁。",
    "甲。\n{|\n|\n* 乙\n|\n* 丙\n|}": "甲。\n乙\n丙",
    # Slips
    "甲<ref>乙。丙<ref>丁</ref>戊。": "甲乙。丙戊。",
    "名為{{lang|en|Mist}，是河。": "名为Mist，是河。",
    "是河{{fact它很長。": "是河它很长。",
    "生於[[甲鎮|乙]，卒於丙。": "生于乙，卒于丙。",
    "[[File:a.jpg|thumb|說明，見[[乙]]\n甲是河。": "甲是河。",
    "叫-{zh-cn:甲;zh-tw:乙}的河。{a}-b": "叫甲的河。{a}-b",
    "甲<math>x。\n\n乙<nowiki>[[丙]]。": "甲x。\n\n乙丙。",
}


@pytest.mark.parametrize(("wikitext", "expected"), SEEN.items(), ids=range(len(SEEN)))
def test_the_reader_sees(wikitext, expected):
    assert clean(wikitext) == expected


@pytest.mark.parametrize("tag", ['<span style="display:none">', "<rt>", "<gallery>", "<math>", '<div class="navbox">'])
def test_an_unclosed_tag_costs_at_most_its_paragraph(tag):
    closed = f"{tag}丁</{tag[1:].split()[0].rstrip('>')}>"
    assert clean(f"甲是河。{tag}乙\n\n丙是山。\n\n{closed}\n\n戊是湖。").count("是") == 3
