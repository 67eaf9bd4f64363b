"""Putting each character into one script. Where a character has several forms there, these decide in turn:

1. the listed word that it is part of, as in 头发 and 发展;
2. the author, if the text around it is in that script already and the character is a common one there;
3. a rule on its neighbours, such as that 里 after a number is the distance;
4. its usual form.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zhcorpus.native.codepoints import CODE_POINTS, Codes, to_codes, to_text
from zhcorpus.native.kernels import inlined, kernel
from zhcorpus.script.data import opencc_dictionary, table
from zhcorpus.script.folding import code_table, folded, simplified_characters
from zhcorpus.script.words import Matches, find_words, word_list

_Bytes = NDArray[np.uint8]
_REACH = 40  # A character this far away may still show which script the author writes.
_COMMON_WORD = 100  # A rarer word does not overrule the author, who may mean a name by the same characters.
_NEWLINE = ord("\n")
# A character's kind is one of the tables' `open`, `common` and `either`, or else it has only one form.
_ONE_FORM, _OPEN, _COMMON, _EITHER = range(4)
# A place in the text is finished, or has the character's usual form so far, or has the one that the author wrote.
_FINISHED, _USUAL, _AS_WRITTEN = range(3)


class Script(IntEnum):
    SIMPLIFIED = 1
    TRADITIONAL = 2


class _Reading(NamedTuple):
    character: int
    overrules_author: bool


class Speller:
    """`words` are spelt in `script`. `own` is a table such as `data/traditional.toml`, which explains its keys."""

    def __init__(self, script: Script, characters: Mapping[str, str], words: list[str], own: Mapping[str, Any]) -> None:
        self._script = int(script)
        self._usual = code_table(characters)
        self._kinds = np.full(CODE_POINTS, _ONE_FORM, np.uint8)
        for name, kind in ("open", _OPEN), ("common", _COMMON), ("either", _EITHER):
            self._kinds[to_codes("".join(own[name].split()))] = kind
        words = _with_any_of(words, own["open"] + own["common"] + own["either"])
        self._words = word_list(words)
        self._spellings = to_codes("".join(words))
        self._spelling_starts = np.cumsum([0, *map(len, words)])
        self._rules = {folded(character): _compile(rules) for character, rules in own["neighbours"].items()}

    def spell(self, text: Codes, folded_text: Codes) -> Codes:
        spelt, states = _spell_characters(text, self._usual, self._kinds, _scripts(), self._script)
        if states.any():
            words = find_words(folded_text, self._words)
            _spell_words(spelt, states, words, self._spellings, self._spelling_starts)
            self._apply_rules(spelt, states, to_text(folded_text))
        return spelt

    def _apply_rules(self, spelt: Codes, states: _Bytes, folded_text: str) -> None:
        for at in np.flatnonzero(states != _FINISHED).tolist():
            if folded_text[at] in self._rules:
                pattern, readings = self._rules[folded_text[at]]
                found = pattern.match(folded_text, at)
                if found and found.lastindex:
                    reading = readings[found.lastindex - 1]
                    if reading.overrules_author or states[at] == _USUAL:
                        spelt[at] = reading.character


def _with_any_of(words: list[str], characters: str) -> list[str]:
    """Only a word that has a character with several forms decides anything."""
    wanted = set(folded(characters))
    folded_words = folded("\n".join(words)).split("\n")
    return [word for word, same in zip(words, folded_words, strict=True) if not wanted.isdisjoint(same)]


def _compile(rules: Sequence[Mapping[str, Any]]) -> tuple[re.Pattern[str], list[_Reading]]:
    """One pattern for a character's rules, with an empty group at the end of each, and the reading of each."""
    choices, readings = [], []
    for rule in rules:
        before = "|".join(f"(?<={words})" for words in _patterns(rule.get("before", "")))
        after = "|".join(_patterns(rule.get("after", "")))
        choices.append(f"(?:{before}).(?:{after})()")
        readings.append(_Reading(ord(rule["reads"]), rule.get("sure", False)))
    return re.compile("|".join(choices), re.M), readings


def _patterns(words: str) -> Iterable[str]:
    """A pattern for the words of each length, because Python can look back only by a fixed length."""
    if "<end>" in words:
        yield "$"
        words = words.replace("<end>", "")
    for name, members in table("classes").items():
        words = words.replace(f"<{name}>", " ".join(members))
    for length, same in groupby(sorted(folded(words).split(), key=len), key=len):
        escaped = list(map(re.escape, same))
        if length == 1:
            yield f"[{''.join(escaped)}]"
        else:
            yield f"(?:{'|'.join(escaped)})"


@cache
def _scripts() -> _Bytes:
    """For each character that only one script has, that script. 后 and 里 show nothing, as both scripts have them."""
    scripts = np.zeros(CODE_POINTS, np.uint8)
    for character, simplified in simplified_characters().items():
        if simplified != character and not character.encode("gb2312", "ignore"):
            scripts[ord(character)] = Script.TRADITIONAL
    for character, traditional in opencc_dictionary("STCharacters").items():
        is_common_in_big5 = b"\xa4" < character.encode("big5", "ignore") < b"\xc7"
        if traditional != character and not is_common_in_big5:
            scripts[ord(character)] = Script.SIMPLIFIED
    return scripts


@inlined
def _nearest_script(text: Codes, at: int, step: int, scripts: _Bytes) -> int:
    """The script of the nearest character on one side that shows one, within the line. Otherwise 0."""
    for _ in range(_REACH):
        at += step
        if at < 0 or at >= len(text) or text[at] == _NEWLINE:
            break
        if scripts[text[at]]:
            return int(scripts[text[at]])
    return 0


@kernel
def _spell_characters(text: Codes, usual: Codes, kinds: _Bytes, scripts: _Bytes, script: int) -> tuple[Codes, _Bytes]:
    """Each character in its usual form or as the author wrote it, and the state of each place."""
    spelt, states = np.empty(len(text), np.uint32), np.full(len(text), _FINISHED, np.uint8)
    for at, character in enumerate(text):
        spelt[at], kind = usual[character], kinds[character]
        if kind == _ONE_FORM:
            continue
        states[at] = _USUAL
        # The author writes `script` here if one side shows it, and the other side does not show the other script.
        if kind != _OPEN and _nearest_script(text, at, -1, scripts) | _nearest_script(text, at, 1, scripts) == script:
            spelt[at] = character
            states[at] = _FINISHED if kind == _EITHER else _AS_WRITTEN
    return spelt, states


@kernel
def _spell_words(spelt: Codes, states: _Bytes, words: Matches, spellings: Codes, starts: NDArray[np.int64]) -> None:
    for row in range(len(words)):
        start, end, number, frequency = words[row]
        for at in range(start, end):
            if states[at] == _USUAL or (states[at] == _AS_WRITTEN and frequency >= _COMMON_WORD):
                spelt[at] = spellings[starts[number] + at - start]
            states[at] = _FINISHED
