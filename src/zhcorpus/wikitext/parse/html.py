"""Stage 4: what is left inside the lines: HTML tags, external links, entities and behaviour switches."""

import html
import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.page import Page

_INLINE_TAGS = (
    "abbr b bdi bdo big cite code data del dfn em font i ins kbd mark noinclude onlyinclude rb rp rt rtc ruby s samp "
    "small span strike strong sub sup time tt u var wbr link meta"
)
_BLOCK_TAGS = "br hr p div center blockquote ul ol dl caption tbody thead tr td th"
# Any other name in angle brackets is text, as in MediaWiki.
_OPENING = {
    **dict.fromkeys(_INLINE_TAGS.split(), ""),
    **dict.fromkeys(_BLOCK_TAGS.split(), marks.BREAK),
    **dict.fromkeys(("li", "dt", "dd"), "\n*"),
    **{f"h{level}": "\n" + "=" * level for level in range(1, 7)},
    "q": "“",
}
_CLOSING = (
    _OPENING | dict.fromkeys(("li", "dt", "dd"), "") | {f"h{n}": "=" * n + "\n" for n in range(1, 7)} | {"q": "”"}
)
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*+)(?:[\s/][^<>]*)?>")
_UNSEEN = re.compile(r"<(?:r[tp](?:\s[^<>]*)?>[^<]*|span\s[^<>]{0,200}?display: ?none[^<>]*+>[^<]*)", re.I)
_SUPERSCRIPT = re.compile(r"<sup(?:\s[^<>]*)?>((?:[^<]|<(?!/?sup))*)</sup>", re.I)
_RAISED = str.maketrans("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ")
_RAISABLE = re.compile(r"[0-9+\-−–=()]+|[ni]")
_NOTE_MARK = re.compile(r"(?:\[|&#91;|〔|［|[注註]).*|[*?？†]", re.S)
_NOT_AN_EXPONENT = re.compile(r"st|nd|rd|th|e|er|re|.*[\u3000-\uffff®™°′].*", re.S)
_EXTERNAL_LINK = re.compile(r"\[(?:(?i:https?:|ftps?:|irc:)?//|mailto:)[^\s\[\]<\0-\x0e，。]*+ *+([^\[\]\n]*)\]?")
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
_SWITCH = re.compile(r"__(?:[A-Z]{3,}(?:_[A-Z]+)?|notoc|toc|[无無]目[录錄]|(?:[强強]?制?[显顯]?示?)目[录錄])__")


def decode_entities(text: str) -> str:
    """Unlike `html.unescape`, this leaves `&copy=1` in an address alone."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def strip_html(text: str, page: Page) -> str:
    if "[" in text:
        text = "".join(_EXTERNAL_LINK.split(text))
    if "<" in text:
        text = _TAG.sub(_tag, _SUPERSCRIPT.sub(_superscript, _UNSEEN.sub("", text)))
    if "__" in text:
        page.is_disambiguation |= "__DISAMBIG__" in text
        text = _SWITCH.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: _character(html.unescape(entity[0]), page), text)
    return text


def _tag(tag: re.Match[str]) -> str:
    return (_CLOSING if tag[1] else _OPENING).get(tag[2].lower(), tag[0])


def _superscript(tag: re.Match[str]) -> str:
    """Flattened, 10<sup>19</sup> would read 1019."""
    text = _TAG.sub(_tag, tag[1]).replace("&minus;", "−").strip()
    if not text or _NOTE_MARK.fullmatch(text):
        return ""
    if _RAISABLE.fullmatch(text):
        return text.translate(_RAISED)
    if _NOT_AN_EXPONENT.fullmatch(text) or marks.HOLE in text:
        return text
    return f"^{text}" if len(text) == 1 else f"^({text})"


def _character(character: str, page: Page) -> str:
    if character.isspace():
        return " "
    if not character or not character.isprintable():
        return ""
    return page.keep(character) if character in "*#:;=|!{}-" else character  # an entity is never markup
