"""Converting each character to one script. Where a character has several forms there, these decide in turn:

1. the listed word that it is part of, as in 头发 and 发展;
2. the author, if the text around it is in that script already and the character is a common one there;
3. a rule on its neighbours, such as that 里 after a number is the distance;
4. its usual form.
"""

from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zhcorpus.native.codepoints import CODE_POINTS, Codes, to_codes, to_text
from zhcorpus.native.kernels import inlined, kernel
from zhcorpus.script.data import opencc_dictionary
from zhcorpus.script.folding import code_table, folded, simplified_characters
from zhcorpus.script.neighbours import NeighbourRule
from zhcorpus.script.words import COMMON_FREQUENCY, Matches, clause_around, find_words, word_list

_Bytes = NDArray[np.uint8]
_REACH = 40  # A character this far away may still show which script the author writes.
_NEWLINE, _SPACE = map(ord, "\n ")
# The kinds of character. `data/traditional.toml` explains the last three.
_ONE_FORM, _AMBIGUOUS, _EVERYDAY, _INTERCHANGEABLE = range(4)
# A place in the text is decided, or has the character's usual form so far, or has the one that the author wrote.
_DECIDED, _USUAL, _AS_WRITTEN = range(3)


class Script(IntEnum):
    SIMPLIFIED = 1
    TRADITIONAL = 2


class CharacterConverter:
    """Converts text to `script`, and keeps its length.

    `usual_forms` maps a character to its usual form, and `words` are written in `script`. `corrections` is a file such
    as `data/traditional.toml`.
    """

    def __init__(
        self, script: Script, usual_forms: Mapping[str, str], words: list[str], corrections: Mapping[str, Any]
    ) -> None:
        self._script = int(script)
        self._usual_forms = code_table(usual_forms)
        self._kinds = np.full(CODE_POINTS, _ONE_FORM, np.uint8)
        for key, kind in ("ambiguous", _AMBIGUOUS), ("everyday", _EVERYDAY), ("interchangeable", _INTERCHANGEABLE):
            self._kinds[to_codes("".join(corrections[key].split()))] = kind
        words = _words_with_any_of(words, "".join(map(chr, np.flatnonzero(self._kinds))))
        self._words = word_list(words)
        self._spellings = to_codes("".join(words))
        self._spelling_starts = np.cumsum([0, *map(len, words)])
        self._rules = {
            folded(character): [NeighbourRule(**rule) for rule in rules]
            for character, rules in corrections["neighbours"].items()
        }
        self._has_rules = np.zeros(CODE_POINTS, np.bool_)
        self._has_rules[to_codes("".join(self._rules))] = True

    def convert(self, text: Codes, folded_text: Codes) -> Codes:
        result, states = _first_forms(text, self._usual_forms, self._kinds, _script_of_characters(), self._script)
        if np.count_nonzero(states):
            words = find_words(_undecided_clauses(folded_text, states), self._words)
            _apply_words(result, states, words, self._spellings, self._spelling_starts)
            self._apply_rules(result, states, folded_text)
        return result

    def _apply_rules(self, result: Codes, states: _Bytes, folded_text: Codes) -> None:
        places = _undecided_places(folded_text, states, self._has_rules).tolist()
        text = to_text(folded_text) if places else ""
        for at in places:
            for rule in self._rules[text[at]]:
                if rule.fits(text, at):
                    if rule.overrules_author or states[at] == _USUAL:
                        result[at] = ord(rule.form)
                    break


def _words_with_any_of(words: list[str], characters: str) -> list[str]:
    """Keep the words that have one of the characters, in any script. No other word decides anything."""
    wanted = set(folded(characters))
    folded_words = folded("\n".join(words)).split("\n")
    return [word for word, same in zip(words, folded_words, strict=True) if not wanted.isdisjoint(same)]


@cache
def _script_of_characters() -> _Bytes:
    """For each character that only one script has, that script. 后 and 里 get 0, as both scripts have them."""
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
def _first_forms(text: Codes, usual: Codes, kinds: _Bytes, scripts: _Bytes, script: int) -> tuple[Codes, _Bytes]:
    """Return each character in its usual form or as the author wrote it, and the state of each place."""
    result, states = np.empty(len(text), np.uint32), np.full(len(text), _DECIDED, np.uint8)
    for at, character in enumerate(text):
        result[at], kind = usual[character], kinds[character]
        if kind == _ONE_FORM:
            continue
        states[at] = _USUAL
        if kind == _AMBIGUOUS:
            continue
        # The author writes `script` here if one side shows it, and the other side does not show the other script.
        if _nearest_script(text, at, -1, scripts) | _nearest_script(text, at, 1, scripts) == script:
            result[at] = character
            states[at] = _DECIDED if kind == _INTERCHANGEABLE else _AS_WRITTEN
    return result, states


@kernel
def _undecided_clauses(text: Codes, states: _Bytes) -> Codes:
    """Return the text with spaces in place of each clause that is all decided, so that it is not cut into words."""
    kept = np.full(len(text), _SPACE, np.uint32)
    end = 0
    for at in range(len(text)):
        if at >= end and states[at] != _DECIDED:
            start, end = clause_around(text, at)
            for inside in range(start, end):
                kept[inside] = text[inside]
    return kept


@kernel
def _undecided_places(text: Codes, states: _Bytes, wanted: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Return the places that are undecided and hold a wanted character."""
    places, count = np.empty(len(text), np.int64), 0
    for at in range(len(text)):
        if states[at] != _DECIDED and wanted[text[at]]:
            places[count] = at
            count += 1
    return places[:count]


@kernel
def _apply_words(result: Codes, states: _Bytes, words: Matches, spellings: Codes, starts: NDArray[np.int64]) -> None:
    """Write the characters of each word. A rare word does not overrule the author, who may mean a name."""
    for row in range(len(words)):
        start, end, number, frequency = words[row]
        for at in range(start, end):
            if states[at] == _USUAL or (states[at] == _AS_WRITTEN and frequency >= COMMON_FREQUENCY):
                result[at] = spellings[starts[number] + at - start]
            states[at] = _DECIDED
