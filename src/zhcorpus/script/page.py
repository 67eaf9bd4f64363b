"""Converting one page. Its own rules win over its groups, those over the site's tables, and all over our own words."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from operator import itemgetter

from ahocorasick_rs import AhoCorasick, Implementation

from zhcorpus.errors import ZhcorpusError
from zhcorpus.script.converters import convert_and_find_words, converter, with_replacements
from zhcorpus.script.markup import RuleChange, replacements
from zhcorpus.script.opencc import find_all
from zhcorpus.script.regions import Replacement
from zhcorpus.script.rules import MAX_SOURCE
from zhcorpus.script.variants import WIKI_VARIANTS

_MAX_GROWTH = 5_000_000  # All replacements together may add this many characters to a page.
# These configurations replace words, such as 網際網路 by 互联网. All others keep the length of a text.
_CHANGES_LENGTH = ("s2twp", "tw2sp")

_Matches = dict[tuple[int, int], str | None]  # The key is (start, -end), so that the longest sorts first.


class RuleSet:
    """The replacements of a group or a table, compiled once for all pages. None stands for a removal."""

    def __init__(self, targets: Mapping[str, str | None]) -> None:
        sources = [source for source in targets if len(source) <= MAX_SOURCE]
        self.targets = [targets[source] for source in sources]
        self.search = AhoCorasick(sources)


class PageConverter:
    """Holds one page's rules, so that they never reach the next."""

    def __init__(self, variant: str, groups: Sequence[RuleSet] = (), rules: Sequence[str] = ()) -> None:
        self._variant = variant
        self._groups = groups
        # For each source, the offsets from which a target is in force, in order. None stands for a removal.
        self._targets: dict[str, list[tuple[int, str | None]]] = {}
        if rules:
            self._apply(RuleChange(replacements(rules, variant)), 0)

    def convert(self, lines: list[list[str]], changes: Iterable[tuple[int, RuleChange]] = ()) -> list[str]:
        """Convert the pieces of these lines, and return them in one list. No word is read across two pieces.

        Each change comes with the number of the first piece that it holds for.
        """
        if self._variant in _CHANGES_LENGTH:
            return [converter(self._variant)(piece) for line in lines for piece in line]

        # One call for the whole page is far quicker than one for each piece.
        text = "\n".join(map(" ".join, lines))
        starts = list(accumulate([len(piece) + 1 for line in lines for piece in line], initial=0))
        for number, change in changes:
            self._apply(change, starts[number])
        converted, replaced = self._convert_joined(text, starts)
        pieces = [converted[start : end - 1] for start, end in pairwise(starts)]
        by_piece: dict[int, list[Replacement]] = {}
        for replacement in replaced:
            by_piece.setdefault(bisect_right(starts, replacement.start) - 1, []).append(replacement)
        for number, own in by_piece.items():
            pieces[number] = with_replacements(converted, starts[number], starts[number + 1] - 1, own)
        return pieces

    def _apply(self, change: RuleChange, offset: int) -> None:
        for source, target in change.targets.items():
            if len(source) <= MAX_SOURCE:
                self._targets.setdefault(source, []).append((offset, target))

    def _convert_joined(self, text: str, starts: list[int]) -> tuple[str, list[Replacement]]:
        """The text in the variant's script, at the same length, and what is to be replaced in it."""
        if self._variant not in WIKI_VARIANTS:
            return converter(self._variant)(text), []
        matches = self._matches(text)
        by_rules = _leftmost_longest(matches, starts)
        # Spaces stand where rules apply, so that no word of ours reaches into them.
        blanks = [Replacement(start, end, " " * (end - start)) for start, end, _ in by_rules]
        converted, words = convert_and_find_words(with_replacements(text, 0, len(text), blanks), self._variant)
        not_removed = [word for word in words if (word.start, -word.end) not in matches]
        return converted, sorted(by_rules + not_removed)

    def _matches(self, text: str) -> _Matches:
        """The target of every rule that fits. A later group wins, and the page's rules win last."""
        found: _Matches = {}
        for group in self._groups:
            for i, start, end in find_all(group.search, text):
                found[start, -end] = group.targets[i]
        for source, start in _occurrences(list(self._targets), text):
            targets = self._targets[source]
            in_force = bisect_right(targets, start, key=itemgetter(0))
            if in_force:
                found[start, -start - len(source)] = targets[in_force - 1][1]
        return found


def converter_with(rules: Mapping[str, str], variant: str) -> Callable[[str], str]:
    """A converter for plain text, in which these rules hold."""
    page = PageConverter(variant, [RuleSet(rules)])
    return lambda text: page.convert([[text]])[0]


def _leftmost_longest(matches: _Matches, starts: list[int]) -> list[Replacement]:
    """Choose matches that do not overlap. Each must lie within one of the pieces that `starts` gives."""
    chosen = []
    done = growth = 0
    for (start, negative_end), target in sorted(matches.items()):
        end = -negative_end
        if start >= done and target is not None and end < starts[bisect_right(starts, start)]:
            chosen.append(Replacement(start, end, target))
            done = end
            growth += len(target) - (end - start)
    if growth > _MAX_GROWTH:
        raise ZhcorpusError(f"The page's conversion rules add more than {_MAX_GROWTH:,} characters to it.")
    return chosen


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
