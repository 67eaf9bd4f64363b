import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhcorpus import clean
from zhcorpus.wikitext.lua.patterns import Unsupported, compiled


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("String|len|霧溪河", "3"),
        ("String|sub|abcdef|2|-2", "bcde"),
        ("String|sublength|s=abcdef|i=1|len=2", "bc"),
        ("String|pos|abc|-1", "c"),
        ("String|find|abcabc|c|4", "6"),
        ("String|find|source=ab12|target=%d|plain=false", "3"),
        ("String|str_find|abc|z", "-1"),
        ("String|match|1998-03-04|%d+|1|2", "03"),
        ("String|match|s=abc|pattern=^%s*(.-)c$", "ab"),
        ("String|match|s=abc|pattern=[^a-c]|nomatch=z", "z"),
        ("String|replace|a.b.c|.|+|1", "a+b.c"),
        ("String|replace|source=ab12|pattern=(%a+)(%d+)|replace=%2%1|plain=false", "12ab"),
        ("String|rep|ab|3", "ababab"),
        ("String|count|banana|an", "2"),
        ("String|endswith|1998年|年", "yes"),
        ("If empty|main|||c|d", "c"),
        ("Yesno|main|Y|yes=a|no=b", "a"),
        ("Separated entries|main|a||b|c|separator=+|conjunction=&", "a+b&c"),
        ("List|horizontal|a|b", "a、b"),
        ("Unsubst||$B=a", "a"),
        ("Unsubst-infobox||$params=b,c|$B=a", "a"),
        ("StringReplace|replace_all|a.b.c|.|%1", "a%1b%1c"),
        ("Hms|main|duration=4:37", "4:37"),
        ("Wikidata|getValue|P50|a", "a"),
        ("Wikidata|getValueShortName|P50|a", "a"),
        ("WikidataIB|getValue|P50|a|name=author", "a"),
        ("TemplateParameters|getNumberValue|約1,204.5平方公里", "1204.5"),
        ("TemplateParameters|getNumberValue|不詳", "0"),
        ("TemplateParameters|containsNumber|約12人", "1"),
        ("TemplateParameters|containsNumber|不詳", ""),
        ("Math|max|-3|--2|a|", "2"),
        ("Math|min|0.5|4", "0.5"),
        ("IfUtil|ifnoAddTail|1,204|人", "1,204"),
        ("Check for unknown parameters|check|a", ""),
    ],
)
def test_a_small_module_has_a_stand_in(call, expected):
    assert clean(f"得{{{{#invoke:{call}}}}}。") == f"得{expected}。"


@pytest.mark.parametrize(
    "call",
    [
        "String|sub|abc|5",
        "String|len|{{wikidata}}",
        "String|match|(a)|%b()",
        "String|rep|ab|999999999",
        "String|match|" + "a" * 500 + "|.-.-.-.-.-b",
        "Wikidata|getValue|P50|FETCH_WIKIDATA",
        "Wikidata|getValueFromID|Q42|P26|FETCH_WIKIDATA",
        "WikidataIB|getValue|P50|",
        "TemplateParameters|getNumberValue|{{wikidata}}",
        "Math|max|1|{{wikidata}}",
        "Other|main",
    ],
)
def test_an_error_or_what_we_cannot_run_is_unknown(call):
    assert clean(f"甲是河。值為{{{{#invoke:{call}}}}}。") == "甲是河。"


@given(st.text("a1 .%dSs[]^$()*+-?\\", max_size=10), st.text("a1 .-]", max_size=8))
def test_any_pattern_is_translated_or_refused(pattern, text):
    try:
        found = compiled(pattern, text).search(text)
    except Unsupported:
        return
    assert found is None or found[0] in text


@given(st.text("a1 .%[]^$()*+-?", min_size=1, max_size=10))
def test_an_escaped_text_matches_itself(text):
    escaped = "".join(character if character.isalnum() else "%" + character for character in text)
    assert compiled(f"^{escaped}$", text).fullmatch(text)
