"""The script conversion of the wiki's five variants, for text that mixes scripts as Chinese Wikipedia does.

It changes characters and never words, so a text keeps its length.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from zhcorpus.native.codepoints import Codes, to_codes, to_text
from zhcorpus.script.data import opencc_dictionary, pairs, table
from zhcorpus.script.folding import code_table, fold, looked_up, simplified_characters
from zhcorpus.script.spelling import Script, Speller

_QUOTED = re.compile("‘([^‘’\n]*)’")
_ZHU = ord("著")


def _words(dictionary: str, own: Mapping[str, Any]) -> list[str]:
    """The words whose spelling is known. Ours come last, so that they win."""
    ignored = set(own["ignored_words"].split())
    words = [word for key, word in opencc_dictionary(dictionary).items() if key not in ignored and word not in ignored]
    return words + str(own["words"]).split()


@cache
def _simplified() -> Speller:
    own = table("simplified")
    # OpenCC lists the words in which 乾 means dry only for the other direction.
    dry = [word for word, traditional in opencc_dictionary("STPhrases").items() if "干" in word and "乾" in traditional]
    return Speller(Script.SIMPLIFIED, simplified_characters(), dry + _words("TSPhrases", own), own)


@cache
def _traditional() -> Speller:
    own = table("traditional")
    characters = opencc_dictionary("STCharacters") | pairs(own["characters"])
    return Speller(Script.TRADITIONAL, characters, _words("STPhrases", own), own)


@cache
def _regional_forms(variant: str) -> Codes:
    own = table("traditional")["forms"]
    forms = opencc_dictionary("TWVariants") if variant == "zh-tw" else {}
    return code_table(forms | pairs(f"{own['all']} {own[variant]}"))


def spell(text: Codes, folded_text: Codes, variant: str) -> str:
    if variant in ("zh-cn", "zh-hans"):
        return to_text(_simplified().spell(text, folded_text))
    spelt = looked_up(_traditional().spell(text, folded_text), _regional_forms(variant))
    if variant == "zh-hk" and _ZHU in text:  # Hong Kong tells 着 from 著, as the mainland does.
        spelt = np.where(text == _ZHU, _simplified().spell(text, folded_text), spelt)
    return _QUOTED.sub(_corner_brackets, to_text(spelt))


def _corner_brackets(quote: re.Match[str]) -> str:
    if quote[1].isascii():
        return quote[0]
    return f"『{quote[1]}』"


def to_simplified(name: str) -> str:
    """For looking up the name of a template or an argument, which may be written in either script."""
    if name.isascii():
        return name
    codes = to_codes(name)
    return spell(codes, fold(codes), "zh-hans")
