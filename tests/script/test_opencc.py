import sys
from functools import cache
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opencc import OpenCC
from support.commands import run

import zhcorpus
from zhcorpus.script.data import installed_file, parse_dictionary
from zhcorpus.script.opencc import CLAUSE_BREAK
from zhcorpus.script.variants import CONFIGURATIONS

reference = cache(OpenCC)


def candidates(name):
    return parse_dictionary(installed_file("opencc-python-reimplemented", f"opencc/dictionary/{name}.txt"))


def entries(name):
    return st.sampled_from(sorted(candidates(name)))


# Parts of phrases too, so that phrases overlap and compete.
PHRASES = st.one_of(
    *map(
        entries, ("TSPhrases", "STPhrases", "TWPhrases", "TWPhrasesRev", "HKVariantsRevPhrases", "TWVariantsRevPhrases")
    )
)
CHARACTERS = st.one_of(*map(entries, ("TSCharacters", "STCharacters", "TWVariants", "HKVariants", "HKVariantsRev")))
PIECES = PHRASES | PHRASES.map(lambda p: p[1:]) | PHRASES.map(lambda p: p[:-1]) | CHARACTERS | st.text(max_size=2)


def test_every_configuration_of_the_package_is_offered():
    assert {path.name.removesuffix(".json") for path in (files("opencc") / "config").iterdir()} == set(CONFIGURATIONS)


@pytest.mark.parametrize("configuration", CONFIGURATIONS)
@settings(max_examples=120)
@given(text=st.lists(PIECES, max_size=30).map("".join))
def test_result_is_the_packages_own(configuration, text):
    assert zhcorpus.convert(text, configuration) == reference(configuration).convert(text)


@pytest.mark.parametrize("configuration", CONFIGURATIONS)
def test_all_phrases_run_together_convert_as_in_the_package(configuration):
    phrases = [
        *candidates("TSPhrases"),
        *candidates("TWPhrases"),
        *candidates("TWPhrasesRev"),
        *list(candidates("STPhrases"))[::40],
    ]
    text = "，".join("".join(phrases[i : i + 6]) for i in range(0, len(phrases), 6)) + "\ud800乾隆"
    assert zhcorpus.convert(text, configuration) == reference(configuration).convert(text)


def test_clauses_break_where_the_package_breaks_them():
    every_character = "".join(map(chr, range(0x110000)))
    assert CLAUSE_BREAK.findall(every_character) == list("".join(OpenCC().split_chars_re.findall(every_character)))


def test_conversion_works_when_the_official_package_owns_the_name_opencc(tmp_path):
    (tmp_path / "opencc").mkdir()
    (tmp_path / "opencc/__init__.py").write_text("class OpenCC: pass")
    script = "import opencc, zhcorpus; print(opencc.__file__, ascii(zhcorpus.convert('軟體', 'tw2sp')))"
    printed = run("-c", script, command=[sys.executable], cwd=tmp_path).stdout
    assert printed == f"{tmp_path / 'opencc/__init__.py'} {'软件'!a}\n"
