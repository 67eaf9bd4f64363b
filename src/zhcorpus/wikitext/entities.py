"""HTML's character references, such as `&nbsp;` and `&#x5C71;`."""

import html
import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.page import Page

# Unlike `html.unescape`, we ask for the semicolon, so that `&copy=1` in an address stays.
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
# This is a list, and not `str.isprintable`, because each Python knows only the characters of its own Unicode version.
_INVISIBLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_MARKUP = "*#:;=|!{}-"


def decode_entities(text: str) -> str:
    """For text that is finished, such as code."""
    return _ENTITY.sub(lambda entity: _character(entity[0]), text)


def decode_in_markup(text: str, page: Page) -> str:
    """For text that is still to be read as wikitext. An entity is never markup, so `&#42;` starts no list."""

    def decoded(entity: re.Match[str]) -> str:
        character = _character(entity[0])
        if character.isspace():
            return " "
        if character and character in _MARKUP:
            return page.keep(character)
        return character

    return _ENTITY.sub(decoded, text)


def _character(entity: str) -> str:
    character = html.unescape(entity)
    if _INVISIBLE.match(character) or marks.ANY.match(character):
        return ""
    return character
