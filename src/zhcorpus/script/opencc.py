"""opencc-python-reimplemented's dictionaries, applied with a code-point table and a phrase search.

The result is the package's own. Within a stage it tries one dictionary after another; within a dictionary
it takes the longest phrase anywhere in a clause, and the leftmost of equals.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation
from opencc import OpenCC

from zhcorpus.native.codepoints import CODE_POINTS, to_codes, to_text


@cache
def candidates(name: str) -> dict[str, list[str]]:
    """A dictionary's entries, each with all its readings, the usual one first."""
    lines = (files("opencc") / "dictionary" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return {key: value.split(" ") for key, value in (line.strip().split("\t") for line in lines)}


def dictionary(name: str) -> dict[str, str]:
    clause_break = OpenCC().split_chars_re  # the package splits here first, so such a key never matches
    return {key: values[0] for key, values in candidates(name).items() if not clause_break.search(key)}


class Stage:
    """One pass over a text with a group of dictionaries, of which the earlier win."""

    def __init__(self, *dictionaries: Mapping[str, str]) -> None:
        self._table = np.arange(CODE_POINTS, dtype=np.uint32)
        phrases: dict[str, str] = {}
        for entries in dictionaries:
            for key in sorted(entries, key=len, reverse=True):
                if entries is dictionaries[-1] and len(key) == len(entries[key]) == 1:
                    self._table[ord(key)] = ord(entries[key])
                else:
                    phrases.setdefault(key, entries[key])
        self._values = list(phrases.values())
        self._ranks = [(next(i for i, d in enumerate(dictionaries) if key in d), -len(key)) for key in phrases]
        self._search = AhoCorasick(phrases, implementation=Implementation.DFA if len(phrases) < 2000 else None)

    def __call__(self, text: str) -> str:
        by_character = to_text(self._table.take(to_codes(text)))
        matches = find_all(self._search, text)
        if not matches:
            return by_character
        pieces: list[str] = []
        done = 0
        for start, end, phrase in self._phrases(matches, len(text)):
            pieces += by_character[done:start], self._values[phrase]
            done = end
        return "".join(pieces) + by_character[done:]

    def _phrases(self, matches: list[tuple[int, int, int]], length: int) -> list[tuple[int, int, int]]:
        taken, chosen = bytearray(length), []
        for _, start, end, phrase in sorted((self._ranks[i], start, end, i) for i, start, end in matches):
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                chosen.append((start, end, phrase))
        return sorted(chosen)


def find_all(search: AhoCorasick, text: str) -> list[tuple[int, int, int]]:
    """Every match as (pattern, start, end), overlapping ones too."""
    try:
        return search.find_matches_as_indexes(text, overlapping=True)
    except UnicodeEncodeError:  # a lone surrogate, which JSON can hold and Rust cannot
        return find_all(search, text.encode(errors="replace").decode())


@cache
def stages(configuration: str) -> Sequence[Stage]:
    settings = json.loads((files("opencc") / "config" / f"{configuration}.json").read_bytes())
    groups = [link["dict"].get("dicts", [link["dict"]]) for link in settings["conversion_chain"]]
    return [Stage(*(dictionary(member["file"].removesuffix(".txt")) for member in group)) for group in groups]


def apply_configuration(configuration: str, text: str) -> str:
    for stage in stages(configuration):
        text = stage(text)
    return text
