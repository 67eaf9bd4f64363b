import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zhcorpus.exporting.pieces import Cutter
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.write.markdown import write_markdown
from zhcorpus.wikitext.write.text import write_text

HEAD = "| 年 | 事 |\n| --- | --- |\n"


def written(wikitext, is_markdown):
    document = clean_page(wikitext, title="题", whole=is_markdown)
    return write_markdown(document) if is_markdown else write_text(document)


def cut(wikitext, unit, limit=None, is_markdown=False):
    return [piece.text for piece in Cutter(unit, limit, is_markdown).pieces(*written(wikitext, is_markdown))]


def table(*cells):
    return '{| class="wikitable"\n!年!!事\n' + "".join(f"|-\n|{n}||{cell}\n" for n, cell in enumerate(cells, 1)) + "|}"


def test_a_sentence_does_not_end_within_a_title_a_formula_or_a_name():
    text = (
        "他写了《为什么？》一书。“好！”她说（真的。不骗人）。值为<math>n!。x</math>。It was J. Smith. He won 3.5 games."
    )
    assert cut(text, "sentence") == [
        *("他写了《为什么？》一书。", "“好！”", "她说（真的。不骗人）。", "值为$n!。x$。"),
        *("It was J. Smith.", "He won 3.5 games."),
    ]


def test_a_long_piece_breaks_at_paragraphs_then_sentences_then_clauses():
    text = "甲甲。乙乙。\n\n丙丙丙。丁丁丁。戊戊戊。\n== 题 ==\n己己己己，庚庚庚庚，辛辛。"
    assert cut(text, "section", 9) == [
        "甲甲。乙乙。",
        "丙丙丙。丁丁丁。",
        "戊戊戊。",
        "题\n\n己己己己，",
        "庚庚庚庚，辛辛。",
    ]
    assert cut(text, "article", 100) == [written(text, False).text]


def test_a_table_breaks_at_rows_with_its_head_repeated():
    pieces = cut("文。\n" + table("甲", "乙", "丙丙丙。" * 9, "丁"), "section", len(HEAD) + 12, is_markdown=True)
    too_long = ["| 3 | " + "丙丙丙。" * 7, "丙丙丙。丙丙丙。 |"]
    assert pieces == ["# 题\n\n文。", HEAD + "| 1 | 甲 |", HEAD + "| 2 | 乙 |", *too_long, HEAD + "| 4 | 丁 |"]


def test_fenced_code_is_one_paragraph():
    assert cut("文。\n<pre>a\n\nb</pre>", "paragraph", is_markdown=True) == ["# 题\n\n文。", "```\na\n\nb\n```"]


WORDS = st.text("甲乙丙a ，。！”《》", min_size=1, max_size=40)
BLOCKS = st.one_of(
    WORDS,
    st.tuples(st.sampled_from(["==", "===", "===="]), WORDS).map(lambda pair: pair[0] + pair[1] + pair[0]),
    st.lists(WORDS, min_size=1, max_size=4).map(lambda items: "".join(f"*{item}\n" for item in items)),
    st.lists(WORDS, min_size=2, max_size=6).map(lambda cells: table(*cells)),
    st.lists(WORDS, min_size=1, max_size=3).map(lambda lines: "<pre>" + "\n\n".join(lines) + "</pre>"),
)


@pytest.mark.parametrize("unit", ["article", "section", "paragraph", "sentence"])
@settings(max_examples=150)
@given(st.lists(BLOCKS, max_size=8), st.none() | st.integers(1, 90), st.booleans())
def test_no_text_is_lost_or_doubled_and_no_piece_is_too_long(unit, blocks, limit, is_markdown):
    wikitext = "\n\n".join(blocks)
    pieces = cut(wikitext, unit, limit, is_markdown)
    assert all(piece == piece.strip() != "" and len(piece) <= (limit or len(piece)) for piece in pieces)

    def words(text):  # Only a table's head has 年 and 事, and only that is repeated.
        return re.sub(r"[\s|年事-]", "", text)

    assert words("".join(pieces)) == words(written(wikitext, is_markdown).text)
