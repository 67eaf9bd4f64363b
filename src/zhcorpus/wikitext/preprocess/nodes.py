"""A call in wikitext, cut into its name and its arguments. What is nested in an argument stays as text."""

from typing import NamedTuple

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.preprocess.scanner import split_calls


class Keyed(NamedTuple):
    """A template's arguments by their keys, not yet expanded."""

    values: dict[str, str]
    positional: int  # This many were given without a name. Only they keep the spaces around them.


def keyed(arguments: list[str]) -> Keyed:
    values = {}
    position = 0
    for argument in arguments:
        key, equals, value = argument.partition(marks.EQUALS)
        if equals:
            values[key.strip()] = value.strip()
        else:
            position += 1
            values[str(position)] = argument
    return Keyed(values, position)


class Node:
    """A template, a parser function or a parameter. Those of a template's source are built once and used often."""

    __slots__ = ("_keyed", "arguments", "cases", "head", "is_parameter", "source")

    def __init__(self, call: str) -> None:
        """`call` is one of the scanner's."""
        self.source = call
        self.is_parameter = call.startswith(marks.PARAMETER)
        self.head, *self.arguments = call.removeprefix(marks.PARAMETER).split(marks.PIPE)
        self.cases: dict[str, str] | None = None  # A `#switch` keeps the index of its cases here.
        self._keyed: Keyed | None = None

    @property
    def keyed(self) -> Keyed:
        if self._keyed is None:
            self._keyed = keyed(self.arguments)
        return self._keyed


Parts = list[str | Node]


def parts_of(text: str, in_template: bool) -> Parts:
    parts: Parts = []
    for number, piece in enumerate(split_calls(text, in_template)):
        if number % 2:
            parts.append(Node(piece))
        elif piece:
            parts.append(piece)
    return parts
