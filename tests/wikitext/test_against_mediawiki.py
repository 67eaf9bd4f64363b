"""Both directions: we keep the sentences that MediaWiki shows, and we write none that it does not show."""

import gzip
import json
import re
import unicodedata

import pytest
from support.mediawiki import UNRENDERED, MediaWiki
from support.wikis import as_templates, wiki_of

pytestmark = pytest.mark.slow

TEMPLATES = as_templates(
    {
        "支流": "{{{1}}}是[[{{{2|嵐江}}}]]的{{#switch:{{{side|}}}|l|left=左岸|r|right=右岸|主要}}支流<noinclude>說明</noinclude>",
        "長度": "{{formatnum:{{#expr:{{{1}}} * 1000 round 0}}}}米",
        "上級": "{{#titleparts:{{{1}}}|1|{{{2|1}}}}}",
        "建成": "{{#time:Y年n月j日|{{{1}}}}}",
        "有無": "{{#ifexist:{{{1}}}|已有說明頁面|還沒有說明頁面}}",
        "存疑": '{{{1|}}}<sup class="noprint">[存疑]</sup>',
        "提示": '<div class="hatnote">這是頁首的一句提示文字。</div>',
        "表頭": '{| class="wikitable"\n! 車站的名稱 !! 起點算起的里程',
        "表列": "|-\n| {{{1}}}火車站 || {{{2}}}公里處",
        "表尾": "|}",
        "分欄": '{| role="presentation"\n|',
        "清單": "* 第一項是{{{1}}}的水稻田\n* 第二項是{{{2}}}的茶葉園",
        "別名": "#REDIRECT [[Template:支流]]",
    }
)
PAGES = {
    "霧溪": """{{提示}}
{{支流|'''霧溪'''|side=l}}，全長{{長度|37.2}}。它流經{{上級|嵐州/青嶺縣/鷺羽鎮|2}}的大部分地區<ref>某本書的第三章。</ref>。

{{別名|東溪|霧溪
|side = right
}}。{{存疑|這條河在宋代就已經可以通航}}，至今仍有渡船往來。
== 研究 ==
第一座水文站建於{{建成|1957-03-04}}，位於河口以上。這個模板{{有無|Template:支流}}，那個模板{{有無|Template:沒有}}。
{{#ifeq:{{padleft:7|3}}|007|編號的前面補上了兩個零。|這一句不應該出現在頁面上。}}
{{表頭}}
{{表列|霧溪|3.2}}
{{表列|鷺羽|11.8}}
{{表尾}}
沿岸的居民大多以種茶為生<span style="display:none">這一句被樣式隱藏起來了</span>，也有人養魚。""",
    "鷺羽鎮": """{{PAGENAME}}是青嶺縣下轄的一個鎮。{{清單|東岸|西岸}}
{{分欄}}
東橋建於宋代，是當地最古老的石橋。
|
西橋建於清代，如今只許行人通過。
{{表尾}}
<poem>
橋下的流水日夜不停，
橋上的行人來來往往。
</poem>
鎮上的集市<nowiki>''每逢初一''</nowiki>開張&mdash;這是多年的習慣<!-- 註解不會顯示 -->。""",
}
_FORMULA = re.compile(r"<math.*?</math>|<chem.*?</chem>", re.S)


def letters(text):
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text))


def sentences(text, shortest=8):
    pieces = [piece for piece in re.split("[。！？\n|]", text) if UNRENDERED not in piece]
    return {letters(piece) for piece in pieces if len(letters(piece)) >= shortest}


@pytest.fixture(scope="module")
def mediawiki(tmp_path_factory):
    return MediaWiki(tmp_path_factory.mktemp("mediawiki"), TEMPLATES)


@pytest.fixture(scope="module")
def wiki():
    with wiki_of(TEMPLATES) as opened:
        yield opened


@pytest.mark.parametrize("title", PAGES)
def test_invented_pages_agree_sentence_for_sentence(mediawiki, wiki, title):
    shown, ours = mediawiki.shows(title, PAGES[title]), wiki.clean(PAGES[title], title=title, variant="none")
    assert len(sentences(shown.paragraphs)) >= 4
    assert [sentence for sentence in sentences(shown.paragraphs) if sentence not in letters(ours)] == []
    assert [sentence for sentence in sentences(ours, 2) if sentence not in letters(shown.everything)] == []


def test_markdown_has_the_cells_that_mediawiki_shows(mediawiki, wiki):
    cells = mediawiki.shows("霧溪", PAGES["霧溪"]).cells.split()
    rows = [line for line in wiki.clean(PAGES["霧溪"], variant="none", format="markdown").split("\n") if "|" in line]
    assert len(cells) == 6
    assert [cell for row in rows for cell in row.split() if cell not in ("|", "---")] == cells


def test_real_articles_agree_in_both_directions(mediawiki, wiki, shared):
    """This MediaWiki has none of their templates, so a sentence that holds one is not judged."""
    kept, shown_too = [], []
    with gzip.open(shared / "wikitext/articles.jsonl.gz") as lines:
        pages = [(page["title"], _FORMULA.sub("", page["text"])) for page in map(json.loads, lines)]
    for (_, wikitext), shown in zip(pages, mediawiki.render(pages), strict=True):
        ours = wiki.clean(wikitext, variant="none")
        have, theirs = letters(ours), letters(shown.everything)
        unrendered = [letters(part) for part in re.findall(f"[^\n]*{UNRENDERED}[^\n]*", shown.everything)]
        kept += [sentence in have for sentence in sentences(shown.paragraphs)]
        for sentence in sentences(ours):
            is_beside_a_template = any(sentence[:3] in line or sentence[-3:] in line for line in unrendered)
            if sentence in theirs or not is_beside_a_template:
                shown_too.append(sentence in theirs)
    assert len(kept) > 1000 and len(shown_too) > 1000
    assert sum(kept) / len(kept) > 0.99
    assert sum(shown_too) / len(shown_too) > 0.98
