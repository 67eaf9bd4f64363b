from functools import cache
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opencc import OpenCC

import zhcorpus
from zhcorpus.script.opencc import candidates
from zhcorpus.script.variants import CONFIGURATIONS

reference = cache(OpenCC)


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
