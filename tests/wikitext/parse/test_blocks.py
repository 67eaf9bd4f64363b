"""Numbered lists, indented code and frames. The cases are model-written and model-labelled."""

import pytest
from markdown_it import MarkdownIt

from zhcorpus import clean

MARKDOWN = {
    "<ol><li>甲</li>\n\n<li>乙</li></ol>丙。": "1. 甲\n2. 乙\n\n丙。",
    "<OL start=7>\n<li>甲\n<li value='10'>乙\n<li>丙\n</OL>": "7. 甲\n10. 乙\n11. 丙",
    "<ol><li>甲<ul><li>乙</li></ul></li><li>丙<ol><li>丁</ol></ol>": "1. 甲\n   - 乙\n2. 丙\n   1. 丁",
    "<ol><li>甲</ol><ol><li>乙</ol>": "1. 甲\n\n1) 乙",
    "# 甲\n# 乙\n\n\n# 丙\n## 丁\n# 戊\n\n# 己": "1. 甲\n2. 乙\n\n1) 丙\n   1. 丁\n2) 戊\n\n1. 己",
    "# 甲\n<!-- 注 -->\n# 乙": "1. 甲\n2. 乙",
    "例：\n #include <a.h>\n \n int f() {\n   return (g(), 0);\n }\n完。": (
        "例：\n\n```\n#include <a.h>\n\nint f() {\n  return (g(), 0);\n}\n```\n\n完。"
    ),
    " '''if''' a &lt; b <nowiki>[[c]]</nowiki><ref>甲</ref>": "```\nif a < b [[c]]\n```",
    "甲：\n src\n |-- a\n |   `-- b": "甲：\n\n```\nsrc\n|-- a\n|   `-- b\n```",
    "甲：\n 如果有雨\n     就回家": "甲：\n\n```\n如果有雨\n    就回家\n```",
    " 總數 = 0 // 從零開始": "```\n總數 = 0 // 從零開始\n```",
    "甲。\n 霧溪是河。\n  嵐山是山。\n乙。": "甲。  \n雾溪是河。  \n岚山是山。  \n乙。",
    "甲：\n\n <math>a=b</math>": "甲：\n\n$$a=b$$",
    "{| class=wikitable\n|<math>a=b</math>\n|}": "$$a=b$$",
    "{|\n!定律\n|-\n|<math>a=b</math>\n|}": "定律\n\n$$a=b$$",
}
TEXT = {
    "例：\n a\n   b\n完。": "例：\na\n  b\n完。",
    "甲：\n{|\n|<math>a=b</math>||(1)\n|-\n|<math>c=d</math>||(2)\n|}": "甲：\n\n$a=b$ (1)\n\n$c=d$ (2)",
    "甲：\n{| class=wikitable\n|<math>a=b</math>\n|}": "甲：\n\n$a=b$",
    "{| class=wikitable\n|\n=== 北段 ===\n北段建於宋代，至今仍通行。\n|}": "北段\n\n北段建于宋代，至今仍通行。",
    "甲。\n{| class=wikitable\n!a!!b\n|-\n|colspan=2|\n=== 北段 ===\n|-\n|1||2\n|}\n乙。": "甲。\n\n乙。",
    "甲。\n{| class=wikitable\n|1\n{{某表尾}}\n== 歷史 ==\n乙。\n{{某表頭}}\n|-\n|2\n|}": "甲。\n\n历史\n\n乙。",
    "人口[[File:a.svg|11px|alt=▼|link=]]3%，[[File:b.svg|20px|alt=國旗]]嵐國第一。": "人口▼3%，岚国第一。",
}


@pytest.mark.parametrize(("wikitext", "expected"), MARKDOWN.items(), ids=range(len(MARKDOWN)))
def test_a_block_keeps_its_numbers_and_its_shape(wikitext, expected):
    assert clean(wikitext, format="markdown") == expected


@pytest.mark.parametrize(("wikitext", "expected"), TEXT.items(), ids=range(len(TEXT)))
def test_plain_text_keeps_code_formulae_and_signs_but_no_rows(wikitext, expected):
    assert clean(wikitext) == expected


def test_another_parser_finds_each_numbered_list_apart():
    markdown = clean("# 甲\n# 乙\n\n# 丙\n<ol><li>丁</ol>\n# 戊", format="markdown")
    assert MarkdownIt().render(markdown).count("<ol>") == 4
