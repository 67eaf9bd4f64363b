"""What is left inside the lines: HTML tags, external links, entities and behaviour switches."""

import re

from zhcorpus.script.mixed import to_simplified
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.entities import decode_in_markup
from zhcorpus.wikitext.page import Page, QuotationEdge
from zhcorpus.wikitext.parse.scripts import flatten_scripts

_INLINE_TAGS = (
    "abbr b bdi bdo big cite code data del dfn em font i ins kbd mark noinclude onlyinclude rb rp rt rtc ruby s samp "
    "small span strike strong sub sup time tt u var wbr link meta translate tvar langconvert"
)
_BLOCK_TAGS = "br hr p div center blockquote ul ol li dl caption tbody thead tfoot table tr td th"
# What takes the place of each tag. Any other name in angle brackets is text, as in MediaWiki.
_EITHER = dict.fromkeys(_INLINE_TAGS.split(), "") | dict.fromkeys(_BLOCK_TAGS.split(), marks.BREAK)
_OPENING = _EITHER | {"dt": "\n;", "dd": "\n:", "q": "“"}
_CLOSING = _EITHER | {"dt": "", "dd": "", "q": "”"}
for _level in range(1, 7):
    _OPENING[f"h{_level}"] = "\n" + "=" * _level
    _CLOSING[f"h{_level}"] = "=" * _level + "\n"

_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*+)(?:[\s/][^<>]*)?>")
_QUOTATION = re.compile(r"<(/?)blockquote(?:\s[^<>]*)?>")
_ADDRESS = r"(?:(?i:https?:|ftps?:|irc:)?//|mailto:|tel:|geo:|urn:)[^\s\[\]<\0-\x11，。]*+"
_EXTERNAL_LINK = re.compile(rf"\[{_ADDRESS} *+([^\[\]\n]*)\]?")
_SWITCH = re.compile(r"__([A-Z]{3,}(?:_[A-Z]+)*|[a-z]{3,16}|[\u4e00-\u9fff]{2,7})__")
_SWITCH_NAMES = frozenset(table("vocabulary")["behaviour_switches"].split())


def strip_html(text: str, page: Page) -> str:
    if "[" in text:
        text = marks.SOURCE.join(_EXTERNAL_LINK.split(text))
    if page.is_whole and "blockquote" in text:
        text = _QUOTATION.sub(lambda tag: page.place(QuotationEdge(opens=not tag[1])) + "\n", text)
    if "<" in text:
        text = _TAG.sub(_replacement, flatten_scripts(text))
    if "__" in text:
        page.is_disambiguation |= "__DISAMBIG__" in text
        text = _SWITCH.sub(lambda switch: _read_switch(switch, page), text)
    if "&" in text:
        text = decode_in_markup(text, page)
    return text


def _replacement(tag: re.Match[str]) -> str:
    replacements = _CLOSING if tag[1] else _OPENING
    shown = replacements.get(tag[2].lower(), tag[0])
    if not shown and tag.string[tag.start() - 1] == "\n" and tag.string[tag.end() : tag.end() + 1].isascii():
        return marks.NOTHING  # In `<b>#1</b>`, the sign starts no list.
    return shown


def _read_switch(switch: re.Match[str], page: Page) -> str:
    """Obey and remove a behaviour switch. `__NOTOC__` is one, but `__init__` and `__FILE__` are words."""
    name = to_simplified(switch[1]).lower()
    if name in ("nocc", "nocontentconvert", "不转换内容"):
        page.rules.converts_text = False
    elif name in ("notc", "notitleconvert", "不转换标题"):
        page.rules.converts_title = False
    if name in _SWITCH_NAMES:
        return ""
    return switch[0]
