"""Reading the pages of the shared conversion groups, `Module:CGroup/*` and `Template:CGroup/*`."""

import re
from typing import NamedTuple

from zhcorpus.script.markup import writes_no_markup
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.entities import decode_entities
from zhcorpus.wikitext.library.lua_strings import lua_strings
from zhcorpus.wikitext.namespaces import TEMPLATE, read_title
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.preprocess.nodes import Node, parts_of
from zhcorpus.wikitext.preprocess.tags import strip_tags

_GROUP = re.compile(r"(?:(?:Module|Template|模[块塊组組板]|[样樣]板)\s*:\s*)?CGroup/(.+)", re.I)
_NOT_GROUPS = re.compile(r"(?:.*/)?(?:core|doc|list|preload|sandbox|editintro)", re.I)
_SIDE = re.compile(r"zh(?:-\w+)*\s*:", re.I)
_NOT_RULES = ("original", "text", "name", "description", "desc")
# Each item template, and the argument that holds its rule.
_ITEMS = {"citem": "1", "ci": "1", "citemhidden": "1", "cnotea": "1", "citemlan": "1", "citemlan/r": "2"}


class GroupPage(NamedTuple):
    rules: list[str]
    includes: list[str]  # These are the names of the groups that it takes in or stands for.
    skipped: int  # This many of its rules are built by Lua, or would write markup into the text.


def group_name(title: str) -> str | None:
    found = _GROUP.fullmatch(title.replace("_", " ").strip())
    if found is None or _NOT_GROUPS.fullmatch(found[1]):
        return None
    return found[1].strip()


def parse_group(source: str, is_module: bool, redirect: str | None = None) -> GroupPage:
    if redirect:
        target = group_name(redirect)
        return GroupPage([], [target] if target else [], 0)
    written, includes, unread = _parse_module(source) if is_module else _parse_template(source)
    rules = [rule for rule in map(decode_entities, written) if writes_no_markup(rule)]
    return GroupPage(rules, includes, unread + len(written) - len(rules))


def _parse_module(source: str) -> GroupPage:
    """Whatever the spelling of an item, its rule is the string that names a variant, or that is called its rule."""
    strings = lua_strings(source)
    candidates = [string for string in strings if string.key not in _NOT_RULES]
    written = [string for string in candidates if string.key == "rule" or _SIDE.search(string.text)]
    rules = [string.text for string in written if string.is_whole and string.is_in_table]
    includes = [name for string in candidates if (name := group_name(string.text))]
    if not written and not includes:  # A module that holds only a name stands for the group of that name.
        includes = [string.text for string in strings if string.key == "name"]
    return GroupPage(rules, includes, len(written) - len(rules))


def _parse_template(source: str) -> GroupPage:
    page = Page()
    rules, includes = [], []
    for node in parts_of(strip_tags(marks.ANY.sub("", source), page, is_included=True)):
        if not isinstance(node, Node):
            continue
        title = read_title(node.head.strip(), {}, TEMPLATE)
        name = title.name if title else ""
        included = group_name(name)
        if name.lower() in _ITEMS:
            rule = node.keyed.values.get(_ITEMS[name.lower()], "")
            rules.append(marks.ANY.sub("", page.restore(rule.replace("{{=}}", "=").replace("{{!}}", "|").strip())))
        elif included:
            includes.append(included)
    return GroupPage(rules, includes, 0)
