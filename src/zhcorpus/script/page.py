"""Converting one page: by its own rules, by the shared groups that it names, and then by script."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from operator import itemgetter

from ahocorasick_rs import AhoCorasick, Implementation

from zhcorpus.errors import ZhcorpusError
from zhcorpus.script.converters import converter
from zhcorpus.script.markup import RuleChange, rule_change
from zhcorpus.script.opencc import find_all
from zhcorpus.script.rules import parse_rule

# A rule may replace this many characters. The limit bounds the matches at any one place in the text.
_MAX_SOURCE = 100
_MAX_GROWTH = 5_000_000  # All replacements together may add this many characters to a page.
# These configurations replace words, such as 網際網路 by 互联网. All others keep the length of a text.
_CHANGES_LENGTH = ("s2twp", "tw2sp")

Replacement = tuple[int, int, str]  # The start and end of a rule's match, and what takes its place.


class Group:
    """A set of replacements, compiled once and shared by every page that names it."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        sources = [source for source in replacements if len(source) <= _MAX_SOURCE]
        self.targets = [replacements[source] for source in sources]
        self.search = AhoCorasick(sources)


class PageConverter:
    """Holds one page's rules, so that they never reach the next."""

    def __init__(self, variant: str, groups: Sequence[Group] = (), rules: Iterable[str] = ()) -> None:
        self._variant = variant
        self._script = converter(variant)
        self._groups = groups
        # For each source, the offsets from which a target is in force, in order. None stands for a removal.
        self._targets: dict[str, list[tuple[int, str | None]]] = {}
        for text in rules:
            change = rule_change(parse_rule(text), variant)
            if change:
                self._apply(change, 0)

    def convert(self, lines: list[list[str]], changes: Iterable[tuple[int, RuleChange]] = ()) -> list[str]:
        """Convert the pieces of these lines, and return them in one list. No word is read across two pieces.

        Each change comes with the number of the first piece that it holds for.
        """
        if self._variant in _CHANGES_LENGTH:
            return [self._script(piece) for line in lines for piece in line]

        # One call for the whole page is far quicker than one for each piece.
        text = "\n".join(map(" ".join, lines))
        starts = list(accumulate([len(piece) + 1 for line in lines for piece in line], initial=0))
        for number, change in changes:
            self._apply(change, starts[number])
        by_piece = {}
        if self._groups or self._targets:
            by_piece = self._replacements(text, starts)
        if by_piece:
            text = _blanked(text, chain.from_iterable(by_piece.values()))
        converted = self._script(text)
        pieces = [converted[start : end - 1] for start, end in pairwise(starts)]
        for number, replacements in by_piece.items():
            pieces[number] = _spliced(converted, starts[number], starts[number + 1] - 1, replacements)
        return pieces

    def _apply(self, change: RuleChange, offset: int) -> None:
        for source, target in change.targets.items():
            if len(source) <= _MAX_SOURCE:
                self._targets.setdefault(source, []).append((offset, target))

    def _replacements(self, text: str, starts: list[int]) -> dict[int, list[Replacement]]:
        """What the rules replace in each piece. The leftmost match wins, and of those the longest."""
        by_piece: dict[int, list[Replacement]] = {}
        done = growth = 0
        for (start, negative_end), target in sorted(self._matches(text).items()):
            if start < done or target is None:
                continue
            end = -negative_end
            number = bisect_right(starts, start) - 1
            if end < starts[number + 1]:
                by_piece.setdefault(number, []).append((start, end, target))
                done = end
                growth += len(target) - (end - start)
        if growth > _MAX_GROWTH:
            raise ZhcorpusError(f"The page's conversion rules add more than {_MAX_GROWTH:,} characters to it.")
        return by_piece

    def _matches(self, text: str) -> dict[tuple[int, int], str | None]:
        """The target of every rule that fits, by (start, -end). A later group wins, and the page's rules win last."""
        found: dict[tuple[int, int], str | None] = {}
        for group in self._groups:
            for i, start, end in find_all(group.search, text):
                found[start, -end] = group.targets[i]
        for source, start in _occurrences(list(self._targets), text):
            targets = self._targets[source]
            in_force = bisect_right(targets, start, key=itemgetter(0))
            if in_force:
                found[start, -start - len(source)] = targets[in_force - 1][1]
        return found


def _occurrences(sources: list[str], text: str) -> Iterator[tuple[str, int]]:
    if len(sources) > 32 and len(text) > 2000:
        search = AhoCorasick(sources, implementation=Implementation.NoncontiguousNFA)  # This is the quickest to build.
        for i, start, _ in find_all(search, text):
            yield sources[i], start
        return
    for source in sources:  # Building a search costs more than looking for a few words.
        start = text.find(source)
        while start >= 0:
            yield source, start
            start = text.find(source, start + 1)


def _blanked(text: str, replacements: Iterable[Replacement]) -> str:
    """The text with spaces where rules apply, so that no phrase of the script's dictionary reaches into them."""
    parts: list[str] = []
    done = 0
    for start, end, _ in replacements:
        parts += text[done:start], " " * (end - start)
        done = end
    return "".join(parts) + text[done:]


def _spliced(text: str, start: int, end: int, replacements: list[Replacement]) -> str:
    parts: list[str] = []
    for match_start, match_end, target in replacements:
        parts += text[start:match_start], target
        start = match_end
    return "".join(parts) + text[start:end]
