"""Words that differ between the mainland, Taiwan and Hong Kong. `data/regions.tsv` lists them."""

from functools import cache
from typing import NamedTuple

from zhcorpus.native.codepoints import Codes
from zhcorpus.script.data import own_file, table
from zhcorpus.script.folding import folded
from zhcorpus.script.words import WordList, find_words, word_list

COLUMNS = ("zh-cn", "zh-tw", "zh-hk")
_ONLY_WRITTEN = "*"  # This marks a word that has another sense too, and so is never replaced.
_SHORT_NAME = 3  # A name of up to this length may be a part of a longer one, as 查德 is of 理查德.
_FREQUENCY = 100  # jieba's dictionary has few words of Taiwan and Hong Kong. This is that of a fairly common word.


class Replacement(NamedTuple):
    start: int
    end: int
    target: str


class _Entry(NamedTuple):
    source: str
    target: str | None  # None keeps a longer word from being taken apart, as in 软体动物.
    is_name: bool


def _entries(variant: str) -> list[_Entry]:
    entries = []
    is_name = False
    for line in own_file("regions.tsv").splitlines():
        if line.startswith("["):
            is_name = line == "[names]"
        elif line.startswith("="):
            entries += [_Entry(word, None, False) for word in line[1:].split()]
        elif line and not line.startswith("#"):
            row = dict(zip(COLUMNS, map(str.split, line.split("\t")), strict=True))
            entries += _entries_of_row(row, variant, is_name)
    return entries


def _entries_of_row(row: dict[str, list[str]], variant: str, is_name: bool) -> list[_Entry]:
    own = [word.removesuffix(_ONLY_WRITTEN) for word in row[variant]]
    if own == ["-"]:
        return []
    at_home = set(map(folded, own))
    others = [word for words in row.values() for word in words if word != "-" and not word.endswith(_ONLY_WRITTEN)]
    entries = [_Entry(word, own[0], is_name) for word in others if folded(word) not in at_home]
    # The region's own word may hold another region's, as 厄瓜多尔 holds 厄瓜多.
    return entries + [_Entry(word, None, is_name) for word in own if any(_is_part(e.source, word) for e in entries)]


def _is_part(part: str, word: str) -> bool:
    return folded(part) in folded(word)


@cache
def _listed(variant: str) -> tuple[WordList, list[_Entry]]:
    entries = _entries(variant)
    return word_list([entry.source for entry in entries], _FREQUENCY), entries


def regional_words(folded_text: Codes, variant: str) -> list[Replacement]:
    """The other regions' words in the text, in order, each with the word of `variant`."""
    if variant not in COLUMNS:
        return []
    words, entries = _listed(variant)
    found = []
    for start, end, number, _ in find_words(folded_text, words).tolist():
        _, target, is_name = entries[number]
        if target and not (is_name and _is_in_longer_name(folded_text, start, end)):
            found.append(Replacement(start, end, target))
    return found


def _is_in_longer_name(text: Codes, start: int, end: int) -> bool:
    if end - start > _SHORT_NAME:
        return False
    neighbours = [*text[max(start - 1, 0) : start], *text[end : end + 1]]
    return any(chr(code) in table("classes")["foreign"] for code in neighbours)
