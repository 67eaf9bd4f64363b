"""Blocks that the wiki's list signs do not mark: HTML lists, the start of a numbered list, and indented code."""

import re

from zhcorpus.script.markup import RuleChange
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Formula, Listing
from zhcorpus.wikitext.page import Page

_BLANK_LINE_BEFORE_A_NUMBER = re.compile(r"\n[ ]*\n(?=#)")
_LIST_TAG = re.compile(r"<(/?)(?i:(ol|ul|li))(?:\s([^<>]*))?>")
_NUMBER = re.compile(r"""\b(?:start|value)\s*=\s*["']?\s*([0-9]{1,8})\b""", re.I)
_MAX_DEPTH = 8
_INDENTED_LINES = re.compile(r"\n .*(?:\n .*)*")
_SIGN_OF_CODE = re.compile(r"[{}]|//|\w *= *\w|;$", re.M)
_NOT_IN_CODE = re.compile(f"[{marks.CONTROLS.replace(marks.NOTHING, '')}{marks.HOLE_CLASS}]")


def resolve_lists(text: str, page: Page) -> str:
    """Give each `<li>` the wiki's list signs, and mark where a numbered list starts to count."""
    if page.is_whole and "#" in text:
        text = _BLANK_LINE_BEFORE_A_NUMBER.sub(lambda _: page.start_list(1) + "\n", text)
    signs: list[str] = []  # This has one for each list that is open.
    start: int | None = None  # This is the number of the next item, if the markup gives it.

    def as_wikitext(tag: re.Match[str]) -> str:
        nonlocal start
        name = tag[2].lower()
        if tag[1] and name == "li":
            return ""
        if tag[1]:
            del signs[-1:]
            return marks.BREAK if signs else page.start_list(1) + "\n\n"
        if name != "li":
            signs.append("#" if name == "ol" else "*")
            start = 1 if name == "ol" else None
        if number := _NUMBER.search(tag[3] or ""):
            start = int(number[1])
        if name != "li":
            return marks.BREAK
        mark = "" if start is None else page.start_list(start)
        start = None
        return f"{mark}\n{''.join(signs[-_MAX_DEPTH:]) or '*'}"

    return _LIST_TAG.sub(as_wikitext, text)


def resolve_indented_code(text: str, page: Page) -> str:
    """Lines that start with a space become a listing, as on the wiki, unless they are prose that was indented."""

    def as_listing(found: re.Match[str]) -> str:
        if _NOT_IN_CODE.search(found[0]) or any(
            isinstance(piece, Formula | RuleChange) for piece in page.held_in(found[0])
        ):
            return found[0]
        code = marks.ANY.sub("", page.restore(found[0].replace("\n ", "\n"))).strip("\n").rstrip()
        if not _is_code(code):
            return found[0]
        return "\n" + marks.BREAK + page.hold(Listing(code, "")) + marks.BREAK

    return _INDENTED_LINES.sub(as_listing, "\n" + text if text.startswith(" ") else text)


def _is_code(text: str) -> bool:
    """Whether it is mostly ASCII, or else has several indents or the signs of code, and no Chinese sentence."""
    characters = "".join(text.split())
    if 2 * len(characters.encode("ascii", "ignore")) > len(characters):
        return True
    indents = {len(line) - len(line.lstrip(" ")) for line in text.split("\n") if line.strip()}
    return "。" not in text and (len(indents) > 1 or bool(_SIGN_OF_CODE.search(text)))
