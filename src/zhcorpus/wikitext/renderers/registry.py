"""The templates that we know by name, and the renderer of each."""

import re
from collections.abc import Iterator
from fnmatch import translate
from functools import cache, lru_cache

from zhcorpus.script.mixed import to_simplified
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.expand.call import Call, Renderer
from zhcorpus.wikitext.renderers import dates, languages, places, science, units
from zhcorpus.wikitext.renderers.patterns import compile_pattern

_PREFIX = re.compile(r"(?i)^\s*(?:(?:(?:safe)?subst|msg|template|t|模板|[样樣]板)\s*:\s*)+")
_LIST_ITEM = re.compile(r"\s*\n[*#]+\s*")


def page_name(name: str) -> str:
    """A template's name as the wiki spells it: no namespace, single spaces, a capital first."""
    name = " ".join(_PREFIX.sub("", name).replace("_", " ").split())
    return name[:1].upper() + name[1:]


def silent(_: Call) -> str:
    return ""


def block(_: Call) -> str:
    return marks.GAP


def _disambiguation(call: Call) -> str:
    call.page.is_disambiguation = True
    return marks.GAP


def _conversion_rules(call: Call) -> str:
    for key in call.raw:
        if key.isdigit():
            call.page.rules.append(call.get(key))
        elif key[:1] == "G" and key[1:].isdigit() and call.get(key):
            call.page.groups.append(call.get(key))
    call.page.title_rule = call.get("T") or call.page.title_rule
    return ""


def _flat_list(call: Call) -> str:
    return _LIST_ITEM.sub("、", "\n" + call.get("1")).strip("、\n")


_CODED: dict[str, Renderer] = {
    "silent": silent,
    "block": block,
    "unknowable": Call.hole,
    "disambiguation": _disambiguation,
    "conversion_rules": _conversion_rules,
    "flat_list": _flat_list,
    **dates.RENDERERS,
    **languages.RENDERERS,
    **places.RENDERERS,
    **science.RENDERERS,
    **units.RENDERERS,
}


def _entries() -> Iterator[tuple[str, Renderer]]:
    templates = table("templates")
    for names, pattern in templates["shows"].items():
        yield names, compile_pattern(pattern)
    for renderer, names in templates["renderers"].items():
        yield names, _CODED[renderer]


@cache
def _registry() -> tuple[dict[str, Renderer], list[tuple[re.Pattern[str], Renderer]]]:
    exact, families = {}, []
    for listed, renderer in _entries():
        names = [name.strip() for name in re.split("[,\n]", listed) if name.strip()]
        exact.update(dict.fromkeys(names, renderer))
        if wildcards := [translate(name) for name in names if "*" in name or "?" in name]:
            families.append((re.compile("|".join(wildcards)), renderer))
    return exact, families


@lru_cache(maxsize=1 << 16)
def known_renderer(name: str) -> Renderer | None:
    """`name` is a `page_name`. Apart from country codes, its case and script do not matter."""
    if places.is_country_code(name):
        return places.country_by_name
    exact, families = _registry()
    key = to_simplified(name).lower()
    if key in exact:
        return exact[key]
    if languages.is_language_tag(key):
        return silent
    return next((renderer for family, renderer in families if family.match(key)), None)
