"""Another parser must find in our Markdown exactly the document's headings, items and cells, and no HTML."""

import html

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from zhcorpus import clean

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SIGNS = (
    "* ** _ __ ` ``` ~ ~~ ~~~ # ## > - + = === --- | |--| :-: \\ [ ] ]( ) ]: ! <b> </b> <!-- <a@b.c> <? & &amp; &#35; $"
)
PIECES = [*SIGNS.split(), "1.", "2)", "a", "甲", "http://a", " ", "    "]
WORDS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).map(str.strip).filter(bool)


def as_wikitext(words):
    return f"<nowiki>{html.escape(words)}</nowiki>"


@st.composite
def paragraphs(draw):
    """Each strategy gives wikitext, and what should be found: for each text, the tags around it and its words."""
    lines = draw(st.lists(WORDS, min_size=1, max_size=3))
    wikitext = "<br>".join(map(as_wikitext, lines))
    if draw(st.booleans()):
        return f"<blockquote>{wikitext}</blockquote>", [("blockquote p", "\n".join(lines))]
    return wikitext, [("p", "\n".join(lines))]


@st.composite
def headings(draw):
    level, words = draw(st.integers(2, 6)), draw(WORDS)
    return f"{'=' * level} {as_wikitext(words)} {'=' * level}\n甲", [(f"h{level}", words), ("p", "甲")]


@st.composite
def lists(draw):
    lines, expected, markers = [], [], ""
    for words in draw(st.lists(WORDS, min_size=1, max_size=5)):
        markers = markers[: draw(st.integers(0, len(markers)))] + draw(st.sampled_from("*#"))
        lines.append(markers + as_wikitext(words))
        expected.append(("".join("ul li " if sign == "*" else "ol li " for sign in markers) + "p", words))
    return "\n".join(lines) + "\n\n甲", [*expected, ("p", "甲")]


@st.composite
def tables(draw):
    width = draw(st.integers(1, 3))
    head, *rows = draw(st.lists(st.lists(WORDS, min_size=width, max_size=width), min_size=2, max_size=3))
    lines = ["!" + "!!".join(map(as_wikitext, head))] + ["|-\n| " + "||".join(map(as_wikitext, row)) for row in rows]
    expected = [("table thead tr th", words) for words in head]
    expected += [("table tbody tr td", words) for row in rows for words in row]
    return '{| class="wikitable"\n' + "\n".join(lines) + "\n|}", expected


def found_in(markdown):
    found, around = [], []
    for token in PARSER.parse(markdown):
        if token.nesting == 1:
            around.append(token.tag)
        elif token.nesting == -1:
            around.pop()
        else:
            assert token.type == "inline"
            assert {child.type for child in token.children} <= {"text", "hardbreak"}
            found.append((" ".join(around), "".join(child.content or "\n" for child in token.children)))
    return found


@settings(max_examples=600)
@given(WORDS, st.lists(paragraphs() | headings() | lists() | tables(), min_size=1, max_size=4))
def test_the_structure_and_the_words_come_back(title, blocks):
    markdown = clean("\n\n".join(wikitext for wikitext, _ in blocks), title=title, variant="none", format="markdown")
    assert found_in(markdown) == [("h1", title), *(text for _, expected in blocks for text in expected)]


@settings(max_examples=200)
@given(WORDS, WORDS)
def test_a_field_of_an_infobox_stays_one_item(label, value):
    wikitext = f'{{| class="infobox"\n!{as_wikitext(label)}甲\n| {as_wikitext(value)}\n|}}'
    ((around, words),) = found_in(clean(wikitext, variant="none", format="markdown"))
    assert around == "ul li p" and words.endswith(f"甲：{value}")


@settings(max_examples=200)
@given(st.lists(st.tuples(st.sampled_from(["nowiki", "code", "math"]), WORDS), min_size=2, max_size=4))
def test_code_and_formulae_let_no_html_or_link_through(parts):
    wikitext = "甲" + "".join(
        f"<{tag}>{words if tag == 'math' else html.escape(words)}</{tag}>" for tag, words in parts
    )
    _, inline, _ = PARSER.parse(clean(wikitext, format="markdown"))
    assert not {child.type for child in inline.children} & {"html_inline", "link_open", "image"}
