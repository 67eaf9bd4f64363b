"""Lua's patterns, as Python's regular expressions."""

import re
from functools import lru_cache
from math import prod

_CLASSES = {
    "a": r"[^\W\d_]",
    "d": r"\d",
    "l": "[a-z]",
    "p": r"[^\w\s]",
    "s": r"\s",
    "u": "[A-Z]",
    "w": r"[^\W_]",
    "x": "[0-9A-Fa-f]",
    "c": r"[\0-\x1f]",
}
_ITEM = re.compile(r"([()])|(%.|\[\^?\]?(?:%.|[^%\]])*\]|[^\[%])([-*+?]?)", re.S)
_IN_A_SET = re.compile(r"%.|.-[^%]|.", re.S)
_REPEATS = {"": "", "?": "?", "*": "*", "+": "+", "-": "*?"}
_MAX_LENGTH = 200
_MAX_TRIES = 200_000


class Unsupported(Exception):
    """We cannot translate the pattern, or matching it might take too long."""


def compiled(pattern: str, text: str) -> re.Pattern[str]:
    """A search tries at most every length of every repeated item, so we can bound its work before it starts."""
    expression, repeated = _translated(pattern)
    longest_runs = [max(map(len, run.findall(text)), default=0) for run in repeated]
    starts = 1 if pattern.startswith("^") else len(text)
    if starts * prod(length + 1 for length in longest_runs) > _MAX_TRIES:
        raise Unsupported(pattern)
    return expression


@lru_cache(maxsize=1024)
def _translated(pattern: str) -> tuple[re.Pattern[str], list[re.Pattern[str]]]:
    """The whole pattern, and a pattern for a run of each item that may repeat."""
    inside = pattern.removeprefix("^")
    unescaped = re.sub("%.", "x", inside)
    ends_the_text = unescaped.endswith("$")
    if ends_the_text:
        inside = inside[:-1]
    items = _ITEM.findall(inside)
    if len(pattern) > _MAX_LENGTH or "()" in inside or "".join(map("".join, items)) != inside:
        raise Unsupported(pattern)

    pieces = [r"\A" if pattern.startswith("^") else ""]
    repeated = []
    try:
        for bracket, item, repeat in items:
            pieces.append(bracket or _one_character(item) + _REPEATS[repeat])
            if repeat:
                repeated.append(re.compile(_one_character(item) + ("?" if repeat == "?" else "+"), re.S))
        return re.compile("".join(pieces) + (r"\Z" if ends_the_text else ""), re.S), repeated
    except re.error as error:
        raise Unsupported(pattern) from error


def _one_character(item: str) -> str:
    if item == ".":
        return "."
    if item.startswith("[^"):
        return f"(?:(?!{_one_of(item[2:-1])}).)"
    if item.startswith("["):
        return _one_of(item[1:-1])
    return _single(item)


def _one_of(members: str) -> str:
    """This is a look-ahead, so that members which overlap give the search no second way to match."""
    choices = []
    for member in _IN_A_SET.findall(members):
        is_range = len(member) == 3
        choices.append(f"[{re.escape(member[0])}-{re.escape(member[2])}]" if is_range else _single(member))
    return f"(?:(?={'|'.join(choices)}).)"


def _single(item: str) -> str:
    if len(item) == 1:
        return re.escape(item)
    letter = item[1]
    if letter in _CLASSES:
        return _CLASSES[letter]
    if letter.lower() in _CLASSES:
        return f"(?:(?!{_CLASSES[letter.lower()]}).)"
    if letter.isalnum():  # These are %b, %f and back-references.
        raise Unsupported(item)
    return re.escape(letter)
