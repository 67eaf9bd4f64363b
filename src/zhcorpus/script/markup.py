"""What the wiki's `-{ }-` markup means: the text that it shows, and the rule that it adds or removes."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from zhcorpus.script.converters import converter
from zhcorpus.script.rules import FALLBACKS, REGIONS, keep_word_rule, parse_rule, variant_code
from zhcorpus.script.variants import WIKI_VARIANTS, markup_side

_FLAGS = re.compile(r"([A-Za-z; -]{0,60})\|")
_BRACKETS = re.compile(r"(-\{(?:R\|)?|\}-)")
_NEAREST = {"zh-sg": "zh-hans", "zh-my": "zh-hans", "zh-mo": "zh-hk"}  # These are variants that we do not offer.


class RuleChange(NamedTuple):
    """From this place in the page on, these words are replaced. None as a target ends a replacement."""

    targets: Mapping[str, str | None]


class Markup(NamedTuple):
    shown: str = ""
    change: RuleChange | None = None
    title: str = ""
    is_finished: bool = True  # The text that is shown must not be converted again.


def read_markup(body: str, variant: str) -> Markup:
    """Read what stands between `-{` and `}-`, such as `H|zh-cn:罗温;zh-tw:洛汶`."""
    if body.startswith("H|"):  # A hidden rule is the commonest markup by far, so it has a short cut.
        return Markup("", _rule_change(body[2:], variant))
    flags: set[str] = set()
    flagged = _FLAGS.match(body)
    if flagged:
        flags = set(flagged[1].replace(" ", "").split(";"))
        body = body[flagged.end() :]
    if "R" in flags:
        return Markup(body)
    if "N" in flags:
        return Markup(REGIONS.get(variant_code(body) or "", ""))
    if not flags.isdisjoint(REGIONS) and flags.isdisjoint("H-"):
        return _limited_to_variants(body, flags, variant)

    change = None
    if flags & {"A", "H", "-"}:
        change = _rule_change(body, variant, removes="-" in flags)
    title = body if "T" in flags else ""
    return Markup(_shown(body, flags, variant), change, title)


def _limited_to_variants(text: str, allowed: set[str], variant: str) -> Markup:
    """`-{zh-hans;zh-hant|text}-` lets the text be converted only to the variants that it names."""
    if variant in allowed or variant not in WIKI_VARIANTS:
        return Markup(text, is_finished=False)
    for fallback in FALLBACKS[variant]:
        if fallback in allowed:
            return Markup(converter(_NEAREST.get(fallback, fallback))(text))
    return Markup(text)


def _rule_change(text: str, variant: str, removes: bool = False) -> RuleChange | None:
    """Return what the rule changes from here on. Only the wiki's own variants follow rules."""
    if variant not in WIKI_VARIANTS or not text:
        return None
    rule = parse_rule(text) or keep_word_rule(text)
    targets = rule.replacements(variant)
    if removes:
        return RuleChange(dict.fromkeys(targets))
    if rule.has_markup():
        return None
    return RuleChange(targets)


def hidden_markup(rule: str) -> list[str]:
    """Return the inside of each markup that results when NoteTA wraps `rule` in `-{H|` and `}-`.

    Editors close that markup themselves to go on with another: `zh-tw:甲;zh-cn:乙;}--{-|乙` adds a rule, and then
    removes one direction of it. What stands between two markups is never shown.
    """
    if "}-" not in rule:
        return [f"H|{rule}"]
    bodies, depth = ["H|"], 1
    for token in _BRACKETS.split(rule):
        if token == "}-":
            depth = max(depth - 1, 0)
        elif token.startswith("-{"):
            depth += 1
            if depth == 1:
                bodies.append(token[2:])
        elif depth:
            bodies[-1] += token
    return bodies


def writes_no_markup(rule: str) -> bool:
    """Whether a rule of a group can be applied without writing markup into the text."""
    for body in hidden_markup(rule):
        parsed = parse_rule(body.partition("|")[2])
        if parsed and parsed.has_markup():
            return False
    return True


def replacements(rules: Iterable[str], variant: str) -> dict[str, str | None]:
    """What NoteTA's rules replace for `variant`, or have removed. Later rules win."""
    found: dict[str, str | None] = {}
    for rule in rules:
        for body in hidden_markup(rule):
            change = read_markup(body, variant).change
            if change:
                found |= change.targets
    return found


def _shown(body: str, flags: set[str], variant: str) -> str:
    rule = parse_rule(body)
    if rule and "D" in flags and "-" not in flags:
        return rule.description()
    if flags & {"H", "T", "-"}:
        return ""
    if rule is None:
        return body
    # Where MediaWiki prints an error because the rule has no side for the variant, we convert the first side.
    return rule.shown(markup_side(variant)) or converter(variant)(rule.original())


def title_from_rule(rule: str, variant: str) -> str:
    """The title that a title rule asks for, or nothing. The rule may also be the title itself."""
    if variant not in WIKI_VARIANTS:
        return ""
    parsed = parse_rule(rule)
    if parsed is None:
        return rule.strip()
    return parsed.shown(variant) or ""
