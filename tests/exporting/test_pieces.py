import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zhcorpus.exporting.bounds import Bound
from zhcorpus.exporting.pieces import Cutter
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.write.markdown import write_markdown
from zhcorpus.wikitext.write.text import write_text

HEAD = "| 年 | 事 |\n| --- | --- |\n"


def written(wikitext, is_markdown):
    document = clean_page(wikitext, title="题", whole=is_markdown)
    return write_markdown(document) if is_markdown else write_text(document)


def cut(wikitext, unit, limit=None, is_markdown=False, title="题", **options):
    cutter = Cutter(unit, Bound(limit), is_markdown, **options)
    return [piece.text for piece in cutter.pieces(*written(wikitext, is_markdown), title)]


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


def test_no_sentence_starts_with_a_comma():
    text = "他问“去吗？”，没人回答。她喊“走！”。于是\n\n<math>x=1</math>\n\n，其中有一。"
    assert cut(text, "sentence") == ["他问“去吗？”，没人回答。", "她喊“走！”。", "于是", "$x=1$\n\n，其中有一。"]
    assert cut("甲乙丙丁，戊。", "sentence", 4) == ["甲乙丙", "丁，戊。"]


@pytest.mark.parametrize(
    ("wikitext", "whole"),
    [
        *(
            (number, number)
            for number in ["1,234,567.89", "-3.5%", "12：30", "1 000 000", "6e23", "4.1×10⁸", "三千五百万"]
        ),
        ("<math>f(a, b) = c。 d</math>", "$f(a, b) = c。 d$"),
        (f"<math>{'a, ' * 90}b</math>", f"${'a, ' * 90}b$"),
        ("<code>f(a, b)！ c</code>", "`f(a, b)！ c`"),
        ("<code>a, `b` c</code>", "`` a, `b` c ``"),
    ],
)
def test_no_cut_falls_inside_what_would_fit(wikitext, whole):
    for before in range(1, 9):
        for limit in range(len(whole), len(whole) + 8):
            pieces = cut(f"{'甲' * before}{wikitext}，{'乙' * 9}。", "section", limit, is_markdown=True)
            assert any(whole in piece for piece in pieces), pieces


def test_two_prices_are_no_formula():
    assert cut("甲要$5。乙要$6。", "sentence") == ["甲要$5。", "乙要$6。"]


RIVER = "河很长。\n== 历史 ==\n=== 古代 ===\n先民种茶。后来种稻。再后来种麦。\n== 今 ==\n无。"


def test_no_piece_ends_with_a_heading_whose_text_follows():
    assert cut(RIVER, "article", 14)[:2] == ["河很长。", "历史\n\n古代\n\n先民种茶。"]


@pytest.mark.parametrize("is_markdown", [False, True])
def test_the_title_and_headings_stand_once_before_each_piece_and_inside_its_bound(is_markdown):
    assert cut(RIVER, "section", 24, is_markdown, with_headings=True) == [
        "题\n\n河很长。",
        "题 > 历史 > 古代\n\n先民种茶。后来种稻。",
        "题 > 历史 > 古代\n\n再后来种麦。",
        "题 > 今\n\n无。",
    ]


def test_headings_that_would_crowd_out_the_text_are_cut_short_and_then_stay_in_it():
    assert cut("== 甲乙丙丁戊己 ==\n文。", "section", 12, with_headings=True) == [
        "题 > 甲乙丙\n\n甲乙丙",
        "题 > 甲乙丙\n\n丁戊己",
        "题 > 甲乙丙\n\n文。",
    ]


def test_a_title_stays_text_in_markdown():
    assert cut("文。", "section", None, True, "# <b>", with_headings=True) == ["\\# \\<b>\n\n文。"]


def test_a_short_piece_joins_a_neighbour_of_its_own_section_if_it_has_one():
    text = "甲甲甲甲甲。\n== 一 ==\n乙。\n\n丙丙丙丙丙。\n\n丁。\n== 二 ==\n戊戊戊戊戊。\n== 三 ==\n己。"
    assert cut(text, "paragraph", join_under=6) == [
        "甲甲甲甲甲。",
        "一\n\n乙。\n\n丙丙丙丙丙。\n\n丁。",
        "二\n\n戊戊戊戊戊。\n\n三\n\n己。",
    ]


def test_a_short_piece_takes_sentences_from_a_neighbour_that_is_full():
    text = "甲甲甲。乙乙乙。丙丙丙。\n\n丁。"
    assert cut(text, "section", 12, join_under=5) == ["甲甲甲。乙乙乙。", "丙丙丙。\n\n丁。"]
    assert cut("甲" * 11 + "。\n\n丁。", "section", 12, join_under=5) == ["甲" * 11 + "。", "丁。"]


WORDS = st.text("甲乙丙a1$` ，。！”《》", min_size=1, max_size=40)
BLOCKS = st.one_of(
    WORDS,
    st.tuples(st.sampled_from(["==", "===", "===="]), WORDS).map(lambda pair: pair[0] + pair[1] + pair[0]),
    st.lists(WORDS, min_size=1, max_size=4).map(lambda items: "".join(f"*{item}\n" for item in items)),
    st.lists(WORDS, min_size=2, max_size=6).map(lambda cells: table(*cells)),
    st.lists(WORDS, min_size=1, max_size=3).map(lambda lines: "<pre>" + "\n\n".join(lines) + "</pre>"),
)


@pytest.mark.parametrize("unit", ["article", "section", "paragraph", "sentence"])
@settings(max_examples=150)
@given(st.lists(BLOCKS, max_size=8), st.none() | st.integers(1, 90), st.booleans(), st.integers(0, 40))
def test_no_text_is_lost_or_doubled_and_no_piece_is_too_long(unit, blocks, limit, is_markdown, join_under):
    wikitext = "\n\n".join(blocks)
    pieces = cut(wikitext, unit, limit, is_markdown, join_under=join_under)
    assert all(piece == piece.strip() != "" and len(piece) <= (limit or len(piece)) for piece in pieces)

    def words(text):  # Only a table's head has 年 and 事, and only that is repeated.
        return re.sub(r"[\s|年事-]", "", text)

    assert words("".join(pieces)) == words(written(wikitext, is_markdown).text)


@settings(max_examples=150)
@given(st.lists(BLOCKS, max_size=8), st.integers(8, 90), st.booleans(), st.integers(0, 40))
def test_with_headings_each_piece_has_its_title_and_is_within_a_bound_in_tokens(blocks, limit, is_markdown, join_under):
    def count(text):
        return 2 + len(text.encode()) // 2

    cutter = Cutter("section", Bound(None, limit, count), is_markdown, with_headings=True, join_under=join_under)
    text, sections = written("\n\n".join(blocks), is_markdown)
    pieces = [piece.text for piece in cutter.pieces(text, sections, "题")]
    assert all(piece.startswith("题") and count(piece) <= limit for piece in pieces)
