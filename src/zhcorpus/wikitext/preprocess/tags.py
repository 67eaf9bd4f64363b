"""Comments, and the tags whose content is not wikitext, such as `<ref>`, `<math>` and `<nowiki>`.

They are read before any template, as in MediaWiki, so that their braces and pipes mean nothing.
"""

import re
from collections.abc import Callable

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Code, Formula, Listing
from zhcorpus.wikitext.entities import decode_entities
from zhcorpus.wikitext.losses import Reason
from zhcorpus.wikitext.page import Page

_MARKUP = re.compile(r"\[\[[^\[\]]+\]\]|\{\{[^{}]+\}\}|''[^'\s,)]|-\{|<[a-z][^<>]*>")
_INLINE = re.compile(r"\binline\b|enclose\W+none")
_LANGUAGE = re.compile(r"""\blang\s*=\s*["']?([\w+#.-]{1,30})""")
_MAX_NESTING = 4


def _formula(tex: str, attributes: str, page: Page) -> str:
    if not tex.strip():
        return ""
    fence = "$$" if "block" in attributes else "$"
    tex = " ".join(tex.split())
    return page.hold(Formula(fence + tex + fence, tex))


def _chemistry(tex: str, attributes: str, page: Page) -> str:
    return _formula(f"\\ce{{{tex.strip()}}}", attributes, page)


def _listing(code: str, attributes: str, page: Page) -> str:
    if not code.strip():
        return ""
    if _INLINE.search(attributes):
        return page.hold(Code(code))
    language = _LANGUAGE.search(attributes)
    listing = Listing(code.strip("\n").rstrip(), language[1].lower() if language else "")
    return marks.BREAK + page.hold(listing) + marks.BREAK


def _pre(code: str, _: str, page: Page) -> str:
    return _listing(decode_entities(code.replace("<nowiki>", "").replace("</nowiki>", "")), "", page)


def _nowiki(text: str, _: str, page: Page) -> str:
    if not text:
        return marks.NOTHING
    return page.keep(decode_entities(text))


def _code(text: str, _: str, page: Page) -> str:
    if not text:
        return marks.NOTHING
    return page.hold(Code(decode_entities(text)))


# What each of these tags shows, given its content and its attributes.
SHOWN: dict[str, Callable[[str, str, Page], str]] = {
    "math": _formula,
    "chem": _chemistry,
    "ce": _chemistry,
    "syntaxhighlight": _listing,
    "source": _listing,
    "pre": _pre,
    "nowiki": _nowiki,
    "code": _code,
}
_PICTURES = ("gallery", "imagemap", "timeline", "graph", "mapframe", "score", "hiero")
_OTHER_PAGES = ("pages", "pagelist", "categorytree", "dynamicpagelist", "languages", "rss")
# Why each of these tags is dropped, and the mark that it leaves.
DROPPED = {
    "ref": (Reason.NOTE, marks.NOTHING),
    "references": (Reason.NOTE, marks.GAP),
    **dict.fromkeys(("maplink", "indicator", "phonos"), (Reason.TAG, marks.NOTHING)),
    **dict.fromkeys(_PICTURES, (Reason.CAPTION, marks.PICTURE)),
    **dict.fromkeys((*_OTHER_PAGES, "inputbox", "charinsert", "quiz"), (Reason.BOX, marks.GAP)),
}
_UNSEEN = ("includeonly", "templatestyles", "templatedata", "section", "pagequality", "style", "script")
_NAMES = (*SHOWN, *DROPPED, *_UNSEEN, "poem")
# The content of these may quote their own opening tag.
_LITERAL = ("nowiki", "pre", "source", "syntaxhighlight", "code")

_OPENER = re.compile(rf"<(?:!--|(/?)(?i:({'|'.join(_NAMES)}))(?![^\s/>])([^<>]*)>)")
_CLOSERS = {name: re.compile(rf"</(?i:{name})\s*>") for name in _NAMES}
_CLOSERS_OR_OPENERS = {name: re.compile(rf"<(?i:/{name}\s*>|({name})(?:\s[^<>]*)?(?<!/)>)") for name in _NAMES}
_PARAGRAPH_END = re.compile(r"\n(?:[ \t]*\n|=)|\Z")


def strip_tags(text: str, page: Page, depth: int = 0) -> str:
    pieces = []
    done = 0
    never_closed: set[str] = set()  # With this, the rest of the page is searched once for a name, not for each tag.
    while tag := _OPENER.search(text, done):
        pieces.append(text[done : tag.start()])
        done = tag.end()
        closing, name, attributes = tag.groups()
        if name is None:
            done = _after_comment(text, tag.start())
            continue
        if closing:
            continue
        name = name.lower()
        if attributes.endswith("/"):
            pieces.append(shown_for(name, "", attributes, page, depth))
            continue

        closer = _closer(name, text, done, never_closed)
        if closer:
            pieces.append(shown_for(name, text[done : closer.start()], attributes, page, depth))
            done = closer.end()
        elif name in _PICTURES:  # Its lines are no prose, even if it is left open.
            end = _PARAGRAPH_END.search(text, done).start()  # type: ignore[union-attr]
            pieces.append(shown_for(name, text[done:end], attributes, page, depth))
            done = end
    return "".join(pieces) + text[done:]


def _closer(name: str, text: str, start: int, never_closed: set[str]) -> re.Match[str] | None:
    """The tag that closes the one before `start`. If the same tag opens again first, this one was left open."""
    if name in never_closed:
        return None
    found = _CLOSERS_OR_OPENERS[name].search(text, start)
    if found and found[1]:
        is_quoted = name in _LITERAL and text.find("\n\n", start, found.start()) < 0
        if not is_quoted:
            return None
        found = _CLOSERS[name].search(text, start)
    if found is None:
        never_closed.add(name)
    return found


def shown_for(name: str, content: str, attributes: str, page: Page, depth: int = 0) -> str:
    """What takes the place of a tag with this content."""
    if name in DROPPED:
        reason, mark = DROPPED[name]
        page.losses.add(reason, f"<{name}>", content)
        return mark
    if name == "poem":
        lines = strip_tags(content, page, depth + 1).strip().split("\n")
        return marks.BREAK + marks.BREAK.join(line.lstrip(": ") for line in lines) + marks.BREAK
    if name == "code" and depth < _MAX_NESTING and _MARKUP.search(content):  # MediaWiki reads markup inside <code>.
        inside = strip_tags(content, page, depth + 1)
        if not _MARKUP.search(inside):  # Its only markup was <nowiki>.
            return _code(marks.ANY.sub("", page.restore(inside)), "", page)
        return marks.shield(inside)
    if name in SHOWN:
        return SHOWN[name](content, attributes, page)
    return ""


def _after_comment(text: str, start: int) -> int:
    """A comment that fills its line takes the line along. An unclosed one hides the rest, as in MediaWiki."""
    end = text.find("-->", start + 4)
    if end < 0:
        return len(text)
    end += len("-->")
    fills_its_line = text.endswith("\n", 0, start) and text.startswith("\n", end)
    if fills_its_line:
        return end + 1
    return end
