"""The dump's own templates and conversion groups, in one SQLite file that all workers read."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from zhcorpus.script.page import Group
from zhcorpus.script.rules import replacements
from zhcorpus.wikitext.expand.groups import group_name, parse_group
from zhcorpus.wikitext.renderers.registry import page_name

MAX_SOURCE = 20_000  # characters; a longer template is no plain text
_MAX_HOPS = 5
_ONLY_INCLUDED = re.compile(r"<onlyinclude>(.*?)(?:</onlyinclude>|\Z)", re.S | re.I)
_NOT_INCLUDED = re.compile(r"<(?i:noinclude\s*>.*?(?:</noinclude\s*>|\Z)|noinclude\s*/>|/?includeonly>)", re.S)
_IS_BOX = re.compile(r"\s*(?:\{\||<table|\{\{\s*(?:navbox|infobox|sidebar|ambox|asbox))", re.I)
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE namespaces (name TEXT, number INTEGER);
CREATE TABLE templates (name TEXT PRIMARY KEY, redirect TEXT, source TEXT);
CREATE TABLE groups (name TEXT, is_module INTEGER, rules TEXT, includes TEXT, PRIMARY KEY (name, is_module));
"""


def transcluded(source: str) -> str | None:
    """The part of a Template page that a sentence could show, or None if there is too much of it."""
    source = _NOT_INCLUDED.sub("", "".join(_ONLY_INCLUDED.findall(source)) or source).rstrip()
    if _IS_BOX.match(source):
        return "{{Navbox}}"  # all boxes are alike to us, and most of the wiki's template text is boxes
    return source if len(source) <= MAX_SOURCE else None


def write_library(
    path: Path, pages: Iterable[tuple[str, bool, str | None, str]], namespaces: Mapping[str, int]
) -> None:
    """Each page is (title without its namespace, whether it is a Lua module, redirect target, source)."""
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_SCHEMA)
        database.executemany("INSERT INTO namespaces VALUES (?, ?)", sorted(namespaces.items()))
        for title, is_module, redirect, source in pages:
            if name := group_name(title):
                rules, includes = parse_group(source, is_module, redirect)
                row = (name, is_module, json.dumps(rules, ensure_ascii=False), json.dumps(includes))
                database.execute("REPLACE INTO groups VALUES (?, ?, ?, ?)", row)
            elif not is_module:
                template = (title, page_name(redirect), None) if redirect else (title, None, transcluded(source))
                database.execute("REPLACE INTO templates VALUES (?, ?, ?)", template)


class Library:
    """Without a path it is empty. What it has looked up or compiled, it remembers."""

    def __init__(self, path: Path | None = None) -> None:
        address = f"{path.absolute().as_uri()}?immutable=1" if path else None
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False) if address else None
        spaces = self._database.execute("SELECT * FROM namespaces") if self._database else ()
        self.namespaces: dict[str, int] = {name.lower(): number for name, number in spaces}
        self.follow = lru_cache(maxsize=1 << 14)(self._follow)
        self.group = lru_cache(maxsize=1 << 12)(self._group)

    def _row(self, query: str, name: str) -> tuple[str, str] | None:
        return self._database.execute(query, (name,)).fetchone() if self._database else None

    def _follow(self, name: str) -> list[tuple[str, str | None]]:
        """The template and each page that its redirects lead to, with the source of the last."""
        chain: list[tuple[str, str | None]] = []
        while name and len(chain) < _MAX_HOPS:
            row = self._row("SELECT redirect, source FROM templates WHERE name = ?", name)
            chain.append((name, row[1] if row else None))
            name = row[0] if row else ""
        return chain

    def _group(self, name: str, variant: str) -> Group | None:
        rules = list(self._rules(" ".join(name.replace("_", " ").split()), set()))
        return Group(replacements(rules, variant)) if rules else None

    def _rules(self, name: str, seen: set[str]) -> Iterator[str]:
        """`G1=X` means the module CGroup/X, or else the template."""
        row = self._row(
            "SELECT rules, includes FROM groups WHERE name = ?1 COLLATE NOCASE ORDER BY name = ?1 DESC, is_module DESC",
            name,
        )
        if row and name not in seen and len(seen) < 100:
            seen.add(name)
            for included in json.loads(row[1]):
                yield from self._rules(included, seen)
            yield from json.loads(row[0])
