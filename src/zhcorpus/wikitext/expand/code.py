"""`<code>` is plain HTML, so it is read after the templates. What it holds is never converted."""

import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Code
from zhcorpus.wikitext.entities import decode_entities
from zhcorpus.wikitext.page import Page

# One that is left open ends where the next one starts, or at a row of a table.
_CODE = re.compile(r"<code(?:\s[^<>]*)?>((?:[^<\n]|<(?!/?code\b)|\n(?![|!]))*)</code\s*>")
_MARKUP = re.compile(rf"\[\[[^\[\]]+\]\]|''[^'\s,)]|-\{{|<[a-z][^<>]*>|[{marks.HOLE_CLASS}]")


def escape_lone_braces(text: str) -> str:
    """In code, a `{{` or `}}` without its partner is meant as it stands. Elsewhere we take it for a slip."""

    def escaped(code: re.Match[str]) -> str:
        if "{{" in code[0] and "}}" in code[0]:
            return code[0]
        return code[0].replace("{{", "&#123;&#123;").replace("}}", "&#125;&#125;")

    return _CODE.sub(escaped, text) if "<code" in text else text


def hold_code(text: str, page: Page) -> str:
    """Put a mark in the place of each piece of code."""
    if "<code" not in text:
        return text
    return _CODE.sub(lambda code: _held(code[1], page), text)


def _held(content: str, page: Page) -> str:
    if _MARKUP.search(content):  # MediaWiki reads markup inside <code>.
        return marks.shield(content)
    code = marks.ANY.sub("", page.restore(decode_entities(content)))
    return page.hold(Code(code)) if code else marks.NOTHING
