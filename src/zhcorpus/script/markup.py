"""What the wiki's `-{ }-` markup means: the text that it shows, and the rule that it adds or removes."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from zhcorpus.script.converters import converter
from zhcorpus.script.rules import REGIONS, Rule, parse_rule
from zhcorpus.script.variants import WIKI_VARIANTS, side_of

_FLAGS = re.compile(r"([A-Za-z; -]{0,60})\|")


class RuleChange(NamedTuple):
    """From this place in the page on, these words are replaced. None as a target ends a replacement."""

    targets: Mapping[str, str | None]


class Markup(NamedTuple):
    shown: str = ""  # This text is finished, and must not be converted again.
    change: RuleChange | None = None
    title: str = ""


def read_markup(body: str, variant: str) -> Markup:
    """Read what stands between `-{` and `}-`, such as `H|zh-cn:罗温;zh-tw:洛汶`."""
    if body.startswith("H|"):  # A hidden rule is the commonest markup by far, so it has a short cut.
        return Markup("", rule_change(parse_rule(body[2:]), variant))
    flags: set[str] = set()
    flagged = _FLAGS.match(body)
    if flagged:
        flags = set(flagged[1].replace(" ", "").split(";"))
        body = body[flagged.end() :]
    if "R" in flags:
        return Markup(body)
    if "N" in flags:
        return Markup(REGIONS.get(body.strip(), ""))
    if not flags.isdisjoint(REGIONS):  # A variant as a flag asks for the script alone, without any rule.
        return Markup(converter(variant)(body))

    rule = parse_rule(body)
    change = None
    if flags & {"A", "H", "-"}:
        change = rule_change(rule, variant, removes="-" in flags)
    title = body if "T" in flags else ""
    return Markup(_shown(body, rule, flags, variant), change, title)


def rule_change(rule: Rule | None, variant: str, removes: bool = False) -> RuleChange | None:
    """Only the wiki's own variants follow rules."""
    if rule is None or variant not in WIKI_VARIANTS:
        return None
    targets = rule.replacements(variant)
    if removes:
        return RuleChange(dict.fromkeys(targets))
    return RuleChange(targets)


def _shown(body: str, rule: Rule | None, flags: set[str], variant: str) -> str:
    if rule and "D" in flags:
        return rule.description()
    if flags & {"H", "T", "-"}:
        return ""
    if rule is None:
        return body
    # Where MediaWiki prints an error because the rule has no side for the variant, we convert the first side.
    return rule.shown(side_of(variant)) or converter(variant)(rule.original())


def ruled_title(rule: str, variant: str) -> str:
    """The title that a title rule asks for, or nothing. The rule may also be the title itself."""
    if variant not in WIKI_VARIANTS:
        return ""
    parsed = parse_rule(rule)
    if parsed is None:
        return rule.strip()
    return parsed.shown(variant) or ""
