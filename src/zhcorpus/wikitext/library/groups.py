"""Reading the pages of the shared conversion groups, `Module:CGroup/*` and `Template:CGroup/*`."""

import re

from zhcorpus.script.rules import parse_rule
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.expand.nodes import Node, parts_of
from zhcorpus.wikitext.expand.tags import strip_tags
from zhcorpus.wikitext.names import template_name
from zhcorpus.wikitext.page import Page

_GROUP = re.compile(r"(?:(?:Module|Template|模[块塊组組板]|[样樣]板)\s*:\s*)?CGroup/(.+)", re.I)
_NOT_GROUPS = re.compile(r"(?:.*/)?(?:core|doc|list|preload|sandbox|editintro)", re.I)
# No pattern, here or elsewhere, has a possessive group, because Python 3.11.2 (Debian 12's) misreads them.
_LUA_TOKEN = re.compile(
    r"""--(?:\[(=*)\[.*?(?:\]\1\]|\Z)|[^\n]*)
    | \[(=*)\[(?P<long>.*?)(?:\]\2\]|\Z)
    | (?P<quote>["'])(?P<short>(?:\\.|(?!(?P=quote))[^\\\n])*)(?P=quote)?
    | (?P<word>\w+|\.\.|[^\s=])""",
    re.S | re.X,
)
_NOT_RULES = ("original", "text", "name", "description", "desc")
# Each item template, and the argument that holds its rule.
_ITEMS = {"citem": "1", "ci": "1", "citemhidden": "1", "cnotea": "1", "citemlan": "1", "citemlan/r": "2"}


def group_name(title: str) -> str | None:
    found = _GROUP.fullmatch(title.replace("_", " ").strip())
    if found is None or _NOT_GROUPS.fullmatch(found[1]):
        return None
    return found[1].strip()


def parse_group(source: str, is_module: bool, redirect: str | None = None) -> tuple[list[str], list[str]]:
    """A group page's rules, and the names of the groups that it takes in or stands for."""
    if redirect:
        target = group_name(redirect)
        return [], [target] if target else []
    if is_module:
        return _parse_module(source)
    return _parse_template(source)


def _lua_strings(source: str) -> list[tuple[str, str]]:
    """Each string, with those joined by `..` made one, after the word or sign before it."""
    strings: list[tuple[str, str]] = []
    before = ""
    for token in _LUA_TOKEN.finditer(source):
        if token["word"]:
            before = token["word"]
        elif token["long"] is not None or token["short"] is not None:
            text = token["long"] or re.sub(r"\\(.)", r"\1", token["short"] or "", flags=re.S)
            if before == ".." and strings:
                before, start = strings.pop()
                text = start + text
            strings.append((before, text))
            before = ""
    return strings


def _parse_module(source: str) -> tuple[list[str], list[str]]:
    """Whatever the spelling of an item, its rule is the string that reads as one."""
    strings = _lua_strings(source)
    candidates = [text for key, text in strings if key not in _NOT_RULES]
    rules = [text for text in candidates if parse_rule(text)]
    includes = [name for name in map(group_name, candidates) if name]
    if not rules and not includes:  # A module that holds only a name stands for the group of that name.
        includes = [text for key, text in strings if key == "name"]
    return rules, includes


def _parse_template(source: str) -> tuple[list[str], list[str]]:
    page = Page()
    rules, includes = [], []
    for node in parts_of(strip_tags(re.sub("</?includeonly>", "", marks.ANY.sub("", source)), page), in_template=False):
        if not isinstance(node, Node):
            continue
        name = template_name(node.head)
        included = group_name(name)
        if name.lower() in _ITEMS:
            rule = node.keyed.values.get(_ITEMS[name.lower()], "")
            rules.append(marks.ANY.sub("", page.restore(rule.replace("{{=}}", "=").strip())))
        elif included:
            includes.append(included)
    return rules, includes
