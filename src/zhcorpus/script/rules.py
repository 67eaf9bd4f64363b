"""One of the wiki's conversion rules, such as `zh-cn:罗温; zh-tw:洛汶`, and what it means to each variant."""

from dataclasses import dataclass

# Where a rule has no side for a variant, it takes the first of these. Both tables follow MediaWiki's behaviour.
FALLBACKS = {
    "zh": ("zh-hans", "zh-hant", "zh-cn", "zh-tw", "zh-hk", "zh-sg", "zh-mo", "zh-my"),
    "zh-hans": ("zh-cn", "zh-sg", "zh-my"),
    "zh-hant": ("zh-tw", "zh-hk", "zh-mo"),
    "zh-cn": ("zh-hans", "zh-sg", "zh-my"),
    "zh-tw": ("zh-hant", "zh-hk", "zh-mo"),
    "zh-hk": ("zh-mo", "zh-hant", "zh-tw"),
}
_SCRIPT_ONLY = ("zh-hans", "zh-hant")  # these keep the author's vocabulary: only one-way rules reach them
REGIONS = {
    "zh": "原文",
    "zh-hans": "简体",
    "zh-hant": "繁體",
    "zh-cn": "大陆",
    "zh-tw": "臺灣",
    "zh-hk": "香港",
    "zh-mo": "澳門",
    "zh-sg": "新加坡",
    "zh-my": "大马",
}


@dataclass(slots=True)
class Rule:
    sides: dict[str, str]
    one_way: list[tuple[str, str, str]]  # variant, source, target

    def side(self, variant: str) -> str | None:
        for code in (variant, *FALLBACKS[variant]):
            if code in self.sides:
                return self.sides[code]
        return None

    def shown(self, variant: str) -> str | None:
        """The text that stands for the rule in a sentence, if the rule has one for `variant`."""
        return self.side(variant) or next((target for code, _, target in self.one_way if code == variant), None)

    def original(self) -> str:
        return self.sides.get("zh") or next(iter(self.sides.values()), "") or self.one_way[0][1]

    def replacements(self, variant: str) -> dict[str, str]:
        target = None if variant in _SCRIPT_ONLY else self.side(variant)
        found = dict.fromkeys(self.sides.values(), target) if target else {}
        return found | {source: target for code, source, target in self.one_way if code == variant}

    def description(self) -> str:
        both_ways = "".join(f"{REGIONS[code]}：{text}；" for code, text in self.sides.items())
        return both_ways + "".join(f"{source}⇒{REGIONS[code]}：{text}；" for code, source, text in self.one_way)


def parse_rule(text: str) -> Rule | None:
    """None if `text` names no variant, and so is plain text."""
    if ":" not in text:
        return None
    parts: list[tuple[str, str, list[str]]] = []
    for part in text.split(";"):
        head, colon, target = part.partition(":")
        if "=>" in target:  # the source has a colon of its own
            source, _, side = part.partition("=>")
            code, colon, target = side.partition(":")
        else:
            source, _, code = head.rpartition("=>")
        code = code.strip().lower()
        if colon and code in REGIONS:
            parts.append((source.strip(), code, [target]))
        elif not parts:
            return None
        elif part.strip():  # a semicolon inside a side
            parts[-1][2].append(part)
    rule = Rule({}, [])
    for source, code, pieces in parts:
        target = ";".join(pieces).strip()
        if source:
            rule.one_way.append((code, source, target))
        elif target:
            rule.sides[code] = target
    return rule if rule.sides or rule.one_way else None


def replacements(rules: list[str], variant: str) -> dict[str, str]:
    """What a list of rules replaces for `variant`. Later rules win."""
    found: dict[str, str] = {}
    for text in rules:
        if rule := parse_rule(text):
            found |= rule.replacements(variant)
    return found
