"""Stage 1: comments, and the tags whose content is not wikitext, such as `<ref>`, `<math>` and `<nowiki>`."""

import re
from collections.abc import Callable

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.marks import shield
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.parse.html import decode_entities

_MARKUP = re.compile(r"\[\[[^\[\]]+\]\]|\{\{[^{}]+\}\}|''[^'\s,)]|-\{|<[a-z][^<>]*>")
_INLINE = re.compile(r"\binline\b|enclose\W+none")
_MAX_NESTING = 4


def formula(tex: str, page: Page, display: bool = False) -> str:
    fence = "$$" if display else "$"
    return page.keep(fence + " ".join(tex.split()) + fence) if tex.strip() else ""


def _listing(code: str, attributes: str, page: Page) -> str:
    if _INLINE.search(attributes):
        return page.keep(code)
    return marks.BREAK + page.keep(code.strip("\n").rstrip()) + marks.BREAK if code.strip() else ""


def _pre(code: str, _: str, page: Page) -> str:
    return _listing(decode_entities(code.replace("<nowiki>", "").replace("</nowiki>", "")), "", page)


def _nowiki(text: str, _: str, page: Page) -> str:
    return page.keep(decode_entities(text)) if text else ""


# What each tag's content and attributes become.
_TAGS: dict[str, Callable[[str, str, Page], str]] = {
    **dict.fromkeys(("ref", "includeonly", "indicator", "templatestyles", "section", "maplink"), lambda *_: ""),
    **dict.fromkeys(
        ("references", "gallery", "imagemap", "timeline", "graph", "mapframe", "score", "hiero", "inputbox"),
        lambda *_: marks.GAP,
    ),
    **dict.fromkeys(("categorytree", "templatedata", "charinsert", "style", "script"), lambda *_: marks.GAP),
    "math": lambda tex, attributes, page: formula(tex, page, display="block" in attributes),
    **dict.fromkeys(("chem", "ce"), lambda tex, _, page: formula(f"\\ce{{{tex.strip()}}}", page)),
    **dict.fromkeys(("syntaxhighlight", "source"), _listing),
    "pre": _pre,
    **dict.fromkeys(("nowiki", "code"), _nowiki),
}
_WITH_MARKUP = ("poem", "table")
_OPENER = re.compile(rf"<(?:!--|(/?)(?i:({'|'.join([*_TAGS, *_WITH_MARKUP])}))(?![^\s/>])([^<>]*)>)")
_CLOSERS = {name: re.compile(rf"</(?i:{name})\s*>") for name in (*_TAGS, "poem")}
# A reference that is opened while another is open means that the first was never closed.
_CLOSERS["ref"] = re.compile(r"<(?i:/ref\s*>|(ref)(?:\s[^<>]*)?(?<!/)>)")


def strip_extensions(text: str, page: Page, depth: int = 0) -> str:
    pieces, done = [], 0
    never_closed: set[str] = set()  # so that the rest of the page is searched once a name, not once a tag
    while tag := _OPENER.search(text, done):
        pieces.append(text[done : tag.start()])
        done = tag.end()
        closing, name, attributes = tag.groups()
        if name is None:
            done = _after_comment(text, tag.start())
            continue
        name = name.lower()
        if name == "table":  # the bracket scanner pairs these
            pieces.append("\n|}\n" if closing else "\n{|\n")
        elif not (closing or attributes.endswith("/") or name in never_closed):
            closer = _CLOSERS[name].search(text, done)
            if closer is None:
                never_closed.add(name)
            elif not closer.lastindex:
                pieces.append(_content(name, text[done : closer.start()], attributes, page, depth))
                done = closer.end()
    return "".join(pieces) + text[done:]


def _content(name: str, content: str, attributes: str, page: Page, depth: int) -> str:
    if name == "poem":
        lines = strip_extensions(content, page, depth + 1).strip().split("\n")
        return marks.BREAK + marks.BREAK.join(line.lstrip(": ") for line in lines) + marks.BREAK
    if name == "code" and depth < _MAX_NESTING and _MARKUP.search(content):  # MediaWiki reads markup inside <code>
        return shield(strip_extensions(content, page, depth + 1))
    return _TAGS[name](content, attributes, page)


def _after_comment(text: str, start: int) -> int:
    """A comment that fills its line takes the line along. An unclosed one hides the rest, as in MediaWiki."""
    end = text.find("-->", start + 4)
    if end < 0:
        return len(text)
    return end + 3 + (text.endswith("\n", 0, start) and text.startswith("\n", end + 3))
