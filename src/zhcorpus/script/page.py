"""Converting one page: its `-{ }-` markup, its own rules, the shared groups that it names, and the script."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from operator import itemgetter

from ahocorasick_rs import AhoCorasick, Implementation

from zhcorpus.script.converters import converter
from zhcorpus.script.opencc import find_all
from zhcorpus.script.rules import REGIONS, Rule, parse_rule
from zhcorpus.script.variants import CONFIGURATIONS, WIKI_VARIANTS, variant_name

_MAX_NESTING = 10  # MediaWiki's limit
_MAX_SOURCE = 100  # characters that one rule may replace; it bounds the matches at any place in the text
# These stand in the text for finished pieces, which nothing may convert. The text itself must not hold them.
_SLOT, _REPLACED = "\x01", "\x02"
_FLAT_MARKUP = re.compile(r"-\{([^{}]*)\}-")
_BRACKETS = re.compile(r"(-\{|\}-)")
_FLAGS = re.compile(r"([A-Za-z; -]{0,60})\|")
_MISSING_DASH = re.compile(r"(-\{(?:[A-Z]\|)?\s*zh[^{}\n]*)\}(?!-)")


def shield(text: str) -> str:
    """Markup that keeps `text` from being converted."""
    return text if text.isascii() else f"-{{R|{text}}}-"


class Group:
    """A set of replacements, compiled once and shared by every page that names it."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        sources = [source for source in replacements if len(source) <= _MAX_SOURCE]
        self.targets = [replacements[source] for source in sources]
        self.search = AhoCorasick(sources)


class PageConverter:
    """Holds one page's rules, so that they never reach the next."""

    def __init__(self, variant: str, groups: Sequence[Group] = (), rules: Iterable[str] = ()) -> None:
        variant = variant_name(variant)
        self._script = converter(variant)
        self._follows_rules = variant in WIKI_VARIANTS
        self._side = variant if self._follows_rules else CONFIGURATIONS.get(variant, "zh")
        self._groups = groups if self._follows_rules else ()
        self._changes: dict[str, list[tuple[int, str | None]]] = {}  # source: (from where on, target) in order
        self._title: str | None = None
        for rule in filter(None, map(parse_rule, rules)):
            self._change(rule, 0)

    def text(self, text: str) -> str:
        parts = _FLAT_MARKUP.split(text)
        plain = _SLOT.join(parts[::2])
        if "{" in plain or "}" in plain:
            parts = self._outermost(text)
            plain = _SLOT.join(parts[::2])
        if len(parts) == 1:
            return self._convert(plain)
        starts = accumulate(len(part) + 1 for part in parts[::2])
        parts[1::2] = map(self._markup, parts[1::2], starts)
        parts[::2] = self._convert(plain).split(_SLOT)
        return "".join(parts)

    def title(self, title: str, rule: str = "") -> str:
        """Call after `text`, which may hold a title rule."""
        self._set_title(rule)
        return self._title or self._convert(title, offset=1 << 62)

    def _outermost(self, text: str) -> list[str]:
        """Text and the insides of `-{ }-`, alternately, where markup is nested or left open."""
        tokens = _BRACKETS.split(_MISSING_DASH.sub(r"\1}-", text))
        paired = _paired(tokens)
        parts: list[str] = []
        levels = [[tokens[0]]]
        for i in range(1, len(tokens), 2):
            if i not in paired:
                if tokens[i] == "}-" and "{" in tokens[i - 1][-40:]:  # ordinary braces before a minus sign
                    levels[-1].append("}-")
            elif tokens[i] == "-{":
                levels.append([])
            elif len(levels) > 2:
                inner = self._markup("".join(levels.pop()), 0)
                levels[-1].append(inner)
            else:
                parts += map("".join, levels)
                levels = [[]]
            levels[-1].append(tokens[i + 1])
        return [*parts, "".join(levels[0])]

    def _markup(self, body: str, at: int) -> str:
        if body.startswith("R|"):
            return body[2:]
        if body.startswith("H|") and (rule := parse_rule(body[2:])):
            self._change(rule, at)
            return ""
        flags: set[str] = set()
        if marked := _FLAGS.match(body):
            flags, body = set(marked[1].replace(" ", "").split(";")), body[marked.end() :]
        if "R" in flags:
            return body
        if "N" in flags:
            return REGIONS.get(body.strip(), "")
        if "T" in flags:
            self._set_title(body)
        if flags & REGIONS.keys():  # the script alone, without any rule
            return self._script(body)
        rule = parse_rule(body)
        if rule and flags & {"A", "H", "-"}:
            self._change(rule, at, remove="-" in flags)
        if rule and "D" in flags:
            return rule.description()
        if flags & {"H", "T", "-"}:
            return ""
        # Where MediaWiki prints an error for want of a side, we convert the author's first one.
        return (rule.shown(self._side) or self._script(rule.original())) if rule else body

    def _set_title(self, text: str) -> None:
        if self._follows_rules and text.strip():
            rule = parse_rule(text)
            self._title = rule.shown(self._side) if rule else text.strip()

    def _change(self, rule: Rule, at: int, remove: bool = False) -> None:
        if self._follows_rules:
            for source, target in rule.replacements(self._side).items():
                if len(source) <= _MAX_SOURCE:
                    self._changes.setdefault(source, []).append((at, None if remove else target))

    def _convert(self, text: str, offset: int = 0) -> str:
        matches = self._matches(text, offset)
        if not matches:
            return self._script(text)
        between, targets, done = [], [], 0
        for (start, negative_end), target in sorted(matches.items()):  # leftmost, then longest
            if start >= done and target is not None:
                between.append(text[done:start])
                targets.append(target)
                done = -negative_end
        pieces = self._script(_REPLACED.join([*between, text[done:]])).split(_REPLACED)
        return "".join(piece + target for piece, target in zip(pieces, [*targets, ""], strict=True))

    def _matches(self, text: str, offset: int) -> dict[tuple[int, int], str | None]:
        """The target of every rule that fits, by (start, -end). Later groups win, and the page's own rules."""
        found: dict[tuple[int, int], str | None] = {}
        for group in self._groups:
            for i, start, end in find_all(group.search, text):
                found[start, -end] = group.targets[i]
        for source, start in _occurrences(list(self._changes), text):
            changes = self._changes[source]
            if in_force := bisect_right(changes, offset + start, key=itemgetter(0)):
                found[start, -start - len(source)] = changes[in_force - 1][1]
        return found


def _occurrences(sources: list[str], text: str) -> Iterable[tuple[str, int]]:
    if len(sources) < 32 or len(text) < 2000:  # building a search costs more than looking for a few words
        sources = [source for source in sources if source in text]
    if not sources:
        return ()
    search = AhoCorasick(sources, implementation=Implementation.NoncontiguousNFA)  # the quickest to build
    return ((sources[i], start) for i, start, _ in find_all(search, text))


def _paired(tokens: list[str]) -> set[int]:
    """The brackets, at the odd places of `tokens`, that have a partner."""
    paired: set[int] = set()
    opened: list[int] = []
    for i in range(1, len(tokens), 2):
        if tokens[i] == "-{":
            opened.append(i)
        elif opened:
            paired.update((opened.pop(), i))
    depth = 0
    for i in sorted(paired):
        depth += tokens[i] == "-{"
        if depth > _MAX_NESTING:
            paired.remove(i)
        depth -= tokens[i] == "}-"
    return paired
