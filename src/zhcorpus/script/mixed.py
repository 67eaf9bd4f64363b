"""Conversion for text that mixes scripts, as Chinese Wikipedia does: OpenCC, mended by `mixed.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from zhcorpus.native.codepoints import CODE_POINTS, to_codes, to_text
from zhcorpus.script.opencc import Stage, apply_configuration, candidates, dictionary

_TABLES = tomllib.loads((files("zhcorpus.script") / "mixed.toml").read_text(encoding="utf-8"))
_SIMPLIFIED, _TRADITIONAL, _SENTENCE_END = 1, 2, 4
_SENTENCE_ENDS = re.compile("[。！？\n]")
_REACH = 60  # characters either side that may show a sentence's script
_QUOTED = re.compile("‘([^‘’\n]*)’")


@dataclass(frozen=True)
class Reading:
    reads: str
    before: tuple[str, ...]
    after: tuple[str, ...]
    in_simplified: bool


def _words(text: str) -> tuple[str, ...]:
    """An empty list of words fits anywhere."""
    return tuple(text.split()) or ("",)


_READINGS = {
    character: [
        Reading(r["reads"], _words(r.get("before", "")), _words(r.get("after", "")), r.get("in_simplified", False))
        for r in _TABLES[character]
    ]
    for character in "著乾"
}


def _pairs(text: str) -> dict[str, str]:
    return {pair[0]: pair[1] for pair in text.split()}


@cache
def _evidence() -> NDArray[np.uint8]:
    """For each character: whether it is only Simplified, is only Traditional, or ends a sentence."""
    table = np.zeros(CODE_POINTS, np.uint8)
    for name, script in ("STCharacters", _SIMPLIFIED), ("TSCharacters", _TRADITIONAL):
        table[[ord(key) for key, values in candidates(name).items() if key not in values]] = script
    # 庄, 雇 and 群 are Simplified to OpenCC, but also among Big5's frequent characters, so they prove nothing.
    simplified = np.flatnonzero(table == _SIMPLIFIED).tolist()
    table[[code for code in simplified if b"\xa4" < chr(code).encode("big5", "ignore") < b"\xc7"]] = 0
    table[to_codes("。！？\n")] = _SENTENCE_END
    return table


def _in_simplified_sentence(text: str, at: int) -> bool:
    before = _SENTENCE_ENDS.split(text[max(at - _REACH, 0) : at])[-1]
    after = _SENTENCE_ENDS.split(text[at : at + _REACH])[0]
    return bool(np.bitwise_or.reduce(_evidence()[to_codes(before + after)]) == _SIMPLIFIED)


@cache
def _simplifier() -> Stage:
    table = _TABLES["simplified"]
    characters = dictionary("TSCharacters") | _pairs(table["characters"])
    phrases = dictionary("TSPhrases") | dict(entry.split("=") for entry in table["phrases"].split())
    for phrase in table["ignored_phrases"].split():
        del phrases[phrase]
    # A phrase that keeps a character, such as 乾清宮, must keep it when it is already spelt 乾清宫.
    kept = {value: value for value in phrases.values() if any(characters.get(c, c) != c for c in value)}
    return Stage(kept | phrases, characters)


def _readings(character: str, source: str, simplified: str) -> list[tuple[int, str]]:
    """Each place of `character` in `source`, with its reading by the words around it. Both texts have one length."""
    found = []
    at = source.find(character)
    while at >= 0:
        for rule in _READINGS[character]:
            if (
                simplified.endswith(rule.before, 0, at)
                and (simplified[at + 1 : at + 4].partition("\n")[0] or "。").startswith(rule.after)
                and (not rule.in_simplified or _in_simplified_sentence(source, at))
            ):
                found.append((at, rule.reads))
                break
        at = source.find(character, at + 1)
    return found


def _patched(text: str, changes: list[tuple[int, str]]) -> str:
    if not changes:
        return text
    codes = to_codes(text).copy()
    for at, character in changes:
        codes[at] = ord(character)
    return to_text(codes)


def to_simplified(text: str) -> str:
    simplified = _simplifier()(text)
    if "著" not in text and "乾" not in text:
        return simplified
    return _patched(simplified, _readings("著", text, simplified) + _readings("乾", text, simplified))


@cache
def _regional_forms(variant: str) -> Stage:
    table = _TABLES["traditional"]
    return Stage((dictionary("TWVariants") if variant == "zh-tw" else {}) | _pairs(table["all"] + table[variant]))


def to_traditional(text: str, variant: str) -> str:
    """A sentence that is Traditional already only gets the regional forms. s2t would spoil its 里, 后 and 干."""
    codes = to_codes(text)
    evidence = _evidence().take(codes)
    sentence = np.cumsum(evidence == _SENTENCE_END)
    simplified, traditional = (np.bincount(sentence, evidence == script) for script in (_SIMPLIFIED, _TRADITIONAL))
    stays = (traditional > simplified)[sentence] & (evidence != _SIMPLIFIED)
    converted = to_text(np.where(stays, codes, to_codes(apply_configuration("s2t", text))))
    converted = _regional_forms(variant)(converted)
    if variant == "zh-hk":
        converted = _patched(converted, _readings("著", text, _simplifier()(text)))
    return _QUOTED.sub(lambda quote: quote[0] if quote[1].isascii() else f"『{quote[1]}』", converted)
