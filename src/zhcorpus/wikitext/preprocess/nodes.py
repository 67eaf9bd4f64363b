"""A call in wikitext, cut into its name and its arguments. What is nested in an argument stays as text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.preprocess.scanner import split_calls

WHITESPACE = " \t\n"  # MediaWiki trims only these. To it, an ideographic or a no-break space is text.


@dataclass(slots=True)
class KeyedArguments:
    """A template's arguments by their keys, not yet expanded."""

    values: dict[str, str]
    unnamed: set[str]  # These keys are numbers that were not written. Only their values keep the spaces around them.
    has_computed_key: bool
    # `Call.given` keeps here the keys whose values use each parameter, and under None those that use none.
    by_parameter: dict[str | None, list[str]] | None = None


def keyed(arguments: list[str], expand_key: Callable[[str], str] | None = None) -> KeyedArguments:
    """Give each argument its key. Of two with the same key, the later one counts."""
    values = {}
    unnamed: set[str] = set()
    position = 0
    for argument in arguments:
        key, equals, value = argument.partition(marks.EQUALS)
        if equals:
            key = (expand_key(key) if expand_key else key).strip(WHITESPACE)
            values[key] = value.strip(WHITESPACE)
            if key in unnamed:
                unnamed.remove(key)
        else:
            position += 1
            key = str(position)
            values[key] = argument
            unnamed.add(key)
    return KeyedArguments(values, unnamed, "{" in "".join(values))


class SwitchIndex(NamedTuple):
    """Where the cases of a `#switch` stand among its arguments."""

    plain: dict[object, int]  # This holds the first place of each key that needs no expanding.
    computed: list[int]  # These are the places of the other keys.
    branches: list[str]  # Each place leads to this branch.
    default: int  # This is the last place of a plain `#default`, or -1.


class Node:
    """A template, a parser function or a parameter. Those of a template's source are built once and used often."""

    def __init__(self, call: str, starts_line: bool) -> None:
        """`call` is one of the scanner's."""
        self.source = call
        self.starts_line = starts_line
        self.is_parameter = call.startswith(marks.PARAMETER)
        self.head, *self.arguments = call.removeprefix(marks.PARAMETER).split(marks.PIPE)
        # The expander works these out when it first needs them.
        self.switch_index: SwitchIndex | None = None
        self.side_effects: str | None = None
        self._keyed: KeyedArguments | None = None
        self._rest: Node | None = None

    @property
    def keyed(self) -> KeyedArguments:
        if self._keyed is None:
            self._keyed = keyed(self.arguments)
        return self._keyed

    @property
    def after_first_argument(self) -> "Node":
        """The call that `{{#invoke:Module|function|…}}` makes: `function|…`."""
        if self._rest is None:
            self._rest = Node(self.source.partition(marks.PIPE)[2], self.starts_line)
        return self._rest


Parts = list[str | Node]


def parts_of(text: str) -> Parts:
    """Cut a text into its outermost calls and what lies between them."""
    parts: Parts = []
    pieces = split_calls(text)
    for number, piece in enumerate(pieces):
        if number % 2:
            parts.append(Node(piece, pieces[number - 1].endswith("\n")))
        elif piece:
            parts.append(piece.replace(marks.SEAM, ""))
    return parts
