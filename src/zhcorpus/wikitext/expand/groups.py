"""Reading the pages of the shared conversion groups, `Module:CGroup/*` and `Template:CGroup/*`."""

import re

from zhcorpus.script.rules import parse_rule
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.expand.brackets import split_calls
from zhcorpus.wikitext.expand.call import Call
from zhcorpus.wikitext.expand.tags import strip_extensions
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.renderers.registry import page_name

_GROUP = re.compile(r"(?:(?:Module|Template|模[块塊组組板]|[样樣]板)\s*:\s*)?CGroup/(.+)", re.I)
_NOT_GROUPS = re.compile(r"(?:.*/)?(?:core|doc|list|preload|sandbox|editintro)", re.I)
# No possessive groups, here or elsewhere: Python 3.11.2, which is Debian 12's, misreads them.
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
    return found[1].strip() if found and not _NOT_GROUPS.fullmatch(found[1]) else None


def parse_group(source: str, is_module: bool, redirect: str | None = None) -> tuple[list[str], list[str]]:
    """A group page's rules, and the names of the groups that it takes in or stands for."""
    if redirect:
        return [], [name] if (name := group_name(redirect)) else []
    return _parse_module(source) if is_module else _parse_template(source)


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
    rules = [text for key, text in strings if key not in _NOT_RULES and parse_rule(text)]
    includes = [name for key, text in strings if key not in _NOT_RULES and (name := group_name(text))]
    return rules, includes if rules or includes else [text for key, text in strings if key == "name"]


def _parse_template(source: str) -> tuple[list[str], list[str]]:
    page = Page()
    rules, includes = [], []
    for item in split_calls(strip_extensions(re.sub("</?includeonly>", "", source), page))[1::2]:
        head, *arguments = item.split(marks.PIPE)
        name = page_name(head)
        if key := _ITEMS.get(name.lower()):
            call = Call(name, arguments, lambda text: text.replace("{{=}}", "="), page)
            rules.append(page.restore(call.get(key)))
        elif included := group_name(name):
            includes.append(included)
    return rules, includes
