import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.wikis import wiki_of

from zhcorpus import ZhcorpusError, clean
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.cleaner import MAX_CHARACTERS, clean_page
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.expand import functions
from zhcorpus.wikitext.lua import strings
from zhcorpus.wikitext.renderers.registry import names_in
from zhcorpus.wikitext.write.markdown import infoboxes_of, write_markdown
from zhcorpus.wikitext.write.text import write_text

BRACKETS = "{{ }} {{{ }}} [[ ]] [ ] { } -{ }- {| |} | = == '' ''' ; : * # （ ） ( ) 《 》 ， 。 ： 、".split()
TAGS = [
    f"<{slash}{name}>"
    for name in "ref nowiki code math sup sub br blockquote poem gallery td table li h2 pre rt".split()
    for slash in ("", "/")
]
WORDS = "甲 著 a 1 File: Category: H| T| -| zh-cn: zh-tw: => &#1; &lt; __TOC__ http://a <!-- --> {{x|a}} {{wikidata}}".split()
TABLES = table("templates")
NAMES = [name for listed in (*TABLES["shows"], *TABLES["renderers"].values()) for name in names_in(listed)]
NAMES += [f"{name}:" for name in functions.FUNCTIONS] + list(functions.WORDS)
NAMES += [f"#invoke:String|{name}" for name in strings.FUNCTIONS]
NAMES += [f"#invoke:{name}" for listed in table("modules")["renderers"].values() for name in names_in(listed)]
NAMES += [name for kind in TABLES["whole"].values() for listed in kind.values() for name in names_in(listed)]
VALUES = [
    "",
    "0",
    "-1",
    "2020",
    "1e999",
    "1.5",
    "²",
    "10²",
    "１２",
    "13",
    "km",
    "C",
    "ft",
    "-",
    "N",
    "en",
    "甲",
    "{{x}}",
    "<nowiki>a</nowiki>",
    "9" * 5000,
]
ARGUMENTS = st.sampled_from(
    VALUES + [f"{key}={value}" for key in ("sigfig", "e", "T", "G1", "year") for value in VALUES]
)
CALLS = st.builds(
    lambda name, args: "{{" + name + "|" * (name[-1:] != ":") + "|".join(args) + "}}",
    st.sampled_from(NAMES),
    st.lists(ARGUMENTS, max_size=6),
)
ROWS = ["\n{| class=wikitable\n", "\n{| class=infobox\n", "\n|-\n", "\n!", "\n|", "||", "colspan=2|", "\n|}\n"]
PIECES = st.sampled_from([*BRACKETS, *ROWS, *TAGS, *WORDS, "\n", "\n\n", " "]) | CALLS | st.text(max_size=2)


@settings(max_examples=1500)
@given(
    st.lists(PIECES, max_size=25).map("".join),
    st.sampled_from(["zh-cn", "zh-tw", "zh-hans", "none", "s2twp"]),
    st.booleans(),
)
def test_no_input_raises_or_leaks_a_mark(wikitext, variant, whole):
    article = clean_page(wikitext, title="甲 (乙)", variant=variant, whole=whole)
    text = write_markdown(article).text + str(infoboxes_of(article)) if whole else write_text(article).text
    assert not marks.ANY.search(text + article.title + "".join(article.categories))


@pytest.mark.parametrize("name", ["convert", "round", "val", "scinote", "chem", "age", "duration", "formatnum:1"])
def test_a_template_for_numbers_takes_any_figure(name):
    for value in VALUES:
        assert clean(f"前。\n\n長{{{{{name}|{value}|m|{value}}}}}。").startswith("前。")


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(["{{", "{{a|", "[[", "[[a|", "-{", "<ref>", "<nowiki>", "{|\n", "'''", "甲", "\n"]), max_size=8
    )
)
def test_unclosed_markup_never_costs_the_next_paragraph(openers):
    assert clean("".join(openers) + "\n\n下一段還在。").endswith("下一段还在。")


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        ("{{vie|hn=", "}}"),
        ("{{padleft:a|3|", "}}"),
        ("{{small|", "}}"),
        ("[[a:b|", "]]"),
        ("-{", "}-"),
        ("（", "）"),
        ("{|\n", "\n|}"),
    ],
)
def test_deep_nesting_spares_the_rest(opener, closer):
    assert clean(f"前。\n\n{opener * 5000}甲{closer * 5000}\n\n後。").endswith("后。")


def test_a_page_past_the_limit_is_refused():
    with pytest.raises(ZhcorpusError, match="limit"):
        clean("甲" * (MAX_CHARACTERS + 1))


@pytest.mark.parametrize(
    ("wikitext", "expected"), [("{{#if:<nowiki>x</nowiki>", "x"), ("{{-{}-<nowiki>:</nowiki>", "{{}}:")]
)
def test_kept_text_in_an_unclosed_call_leaves_no_mark(wikitext, expected):
    assert clean(wikitext) == expected


def test_rules_that_would_fill_the_memory_fail_their_page_alone():
    with pytest.raises(ZhcorpusError, match="conversion rules"):
        clean("-{H|a=>zh-cn:" + "乙" * 100_000 + "}-" + "a " * 100_000)


def test_a_template_that_repeats_kept_text_fails_its_page_alone():
    with wiki_of({"Template:Many": "{{{1}}}" * 2400}) as wiki:
        with pytest.raises(ZhcorpusError, match="repeat"):
            wiki.clean("{{many|<nowiki>" + "a" * 20_000 + "</nowiki>}}")
        assert wiki.clean("{{many|a}}") == "a" * 2400
