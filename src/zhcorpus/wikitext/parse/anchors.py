"""The anchor of each heading: what follows `#` in the address of its section.

The wiki makes it of the heading's words before they are converted, and numbers those that are repeated. So we find the
anchors before any table or aside with a heading is dropped. A heading that is not its own anchor gets a mark for it.
"""

import re
from dataclasses import dataclass

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Formula, Verbatim
from zhcorpus.wikitext.entities import decode_entities
from zhcorpus.wikitext.page import Page

# For a heading that is more than letters and digits, this finds an empty name.
_PLAIN_HEADING = re.compile(r"\n=(?:(=*+) *+([^\W_]++) *+\1= *+(?=\n|\Z))?")
_HEADING = re.compile(rf"\n=(?P<signs>={{0,5}})(?P<name>[^\n]+)=(?P=signs)[ \t{marks.SEAM}]*(?=\n|\Z)")
_HEADING_OR_HTML = re.compile(_HEADING.pattern + r"|<h[1-6](?:\s[^<>]*)?>(?P<html_name>[^\n]{1,1000}?)</h[1-6]>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_SHIELD = re.compile(r"-\{R\|([^{}]*)\}-")  # Our renderers write it, and the wiki's templates do not.
_EXTERNAL_LINK = re.compile(r"\[(?:https?:)?//[^\s\[]++ ++([^\[\]]+)\]")
_UNKNOWN_WORDS = re.compile(f"[{marks.HOLE_CLASS}{marks.NOTHING}]")  # The wiki puts a note's number in the anchor.
_SPACES = re.compile(r"[\s_]+")


@dataclass(slots=True)
class HeldAnchor(Verbatim):
    """It shows no text. Its name is None if the heading has words that we do not know."""

    name: str | None


def mark_anchors(text: str, page: Page) -> str:
    """Put a mark into each heading that needs one. On most pages all are plain words and differ, and none does."""
    if text.startswith("="):
        text = "\n" + text
    found = _PLAIN_HEADING.findall(text)
    are_plain = len({name.lower() for _, name in found if name}) == len(found)
    has_html = "<" in text and "</h" in text
    if are_plain and not has_html:
        return text
    taken: dict[bytes, int] = {}

    def marked(heading: re.Match[str]) -> str:
        group = "name" if heading["name"] else "html_name"
        written = heading[group].strip(" ")
        anchor = written if written.isalnum() else _anchor_of(written, page)
        anchor = anchor and _numbered(anchor, taken)
        if (anchor == written and written.isalnum()) or not written.strip("= "):
            return heading[0]
        at = heading.end(group) - len(heading[group].lstrip("= "))
        return text[heading.start() : at] + page.hold(HeldAnchor("", anchor)) + text[at : heading.end()]

    return (_HEADING_OR_HTML if has_html else _HEADING).sub(marked, text)  # The first takes far longer.


def _anchor_of(written: str, page: Page) -> str | None:
    if _UNKNOWN_WORDS.search(written) or any(isinstance(held, Formula) for held in page.held_in(written)):
        return None
    words = _EXTERNAL_LINK.sub(r"\1", _SHIELD.sub(r"\1", _TAG.sub("", written)))
    words = marks.ANY.sub("", page.restore(decode_entities(words)))
    return _SPACES.sub("_", words).strip("_")


def _numbered(anchor: str, taken: dict[bytes, int]) -> str:
    """Add `_2`, `_3` and so on to an anchor that is taken. `taken` holds the last number that was tried for each."""
    key = anchor.encode().lower()  # Only the case of ASCII letters is ignored.
    numbered = anchor
    while numbered.encode().lower() in taken:
        taken[key] += 1
        numbered = f"{anchor}_{taken[key]}"
    taken[numbered.encode().lower()] = 1
    return numbered


def take_anchor(name: str, page: Page) -> tuple[str, str | None]:
    """Return a heading's name without its mark, and its anchor."""
    if name.isalnum():
        return name, name
    if name and ord(name[0]) in marks.HELD and isinstance(held := page.held(name[0]), HeldAnchor):
        return name[1:].lstrip(), held.name
    words = marks.ANY.sub("", name)  # A change of the conversion rules may have left its mark here.
    return name, words if words.isalnum() else None
