"""Stage 7: tidy lines become the article. Trailing and empty sections go, and holes are mended."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from zhcorpus.script.mixed import to_simplified
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.holes import Mender
from zhcorpus.wikitext.lines import HEADING, ITEM, PARAGRAPH, TERM, tidy_lines

_VOCABULARY = table("vocabulary")
_TRAILING_NAME = "|".join(_VOCABULARY["trailing_sections"].split())
_TRAILING = re.compile(f"(?:{_TRAILING_NAME})(?:[与及和、/／&暨·]?(?:{_TRAILING_NAME}))*")
_DOUBTFUL = _VOCABULARY["doubtful_sections"].split()
_POINTS_AHEAD = re.compile("|".join(_VOCABULARY["grammar"]["points_ahead"].split()))
_HATNOTES = frozenset(_VOCABULARY["hatnotes"].split())
_CAPTION_REST = re.compile(rf"(?m)^{marks.IMAGE}.*{marks.STRAY} *$")  # of a caption that was closed too early
_DEFINITION = re.compile(r" ?: ?(?=[^\0-~])| : ")


def lay_out(text: str, mender: Mender) -> str:
    """Blocks stand apart by a blank line. A list follows its paragraph directly, an item a line."""
    if marks.STRAY in text:
        text = _CAPTION_REST.sub(marks.IMAGE, text).replace(marks.STRAY, "")
    lines = [*_body(tidy_lines(text), mender), HEADING]
    pieces: list[str] = []
    headings: list[str] = []  # each waits for text of its own or of a subsection
    for number, line in enumerate(lines):
        kind, words = line[0], line[1:]
        if kind == HEADING:
            while headings and _level(headings[-1]) >= _level(words):
                headings.pop()
            headings.append(words)
            continue
        if kind == PARAGRAPH and words[-1] in "：:" and _leads_nowhere(lines, number):
            words = _without_lead_in(words)
        elif kind == TERM:
            words = _DEFINITION.sub("：", words, count=1)
        if words and headings:
            pieces += [f"\n\n{name}" for heading in headings if (name := _name(heading))]
            pieces += "\n\n", words
            headings = []
        elif words:
            pieces += "\n\n" if kind == PARAGRAPH else "\n", words
    return "".join(pieces).lstrip("\n").replace(marks.BREAK, "\n")


def _body(lines: list[str], mender: Mender) -> Iterator[str]:
    """The lines outside trailing sections, mended. One that has lost all its words becomes a gap."""
    skip_below = 0  # inside a trailing section, its level
    for number, line in enumerate(lines):
        if line[0] == HEADING and not 0 < skip_below < _level(line[1:]):
            skip_below = _level(line[1:]) if _is_trailing(lines, number) else 0
            if skip_below:
                yield HEADING + "=" * (2 * skip_below)
        if skip_below:
            continue
        if marks.HOLE in line:
            line = _mended(line, mender)
        yield marks.GAP if len(line) < 2 or line[1:4] in _HATNOTES or line[1:5] in _HATNOTES else line


def _mended(line: str, mender: Mender) -> str:
    kind, words = line[0], line[1:]
    if kind == HEADING:
        fence = "=" * _level(words)
        return kind + fence + mender.mend(_name(words)) + fence
    (tidy,) = tidy_lines("*" + marks.BREAK.join(map(mender.mend, words.split(marks.BREAK))))
    return kind + tidy[1:]


@lru_cache(maxsize=4096)
def _level(heading: str) -> int:
    return min(len(heading) - len(heading.lstrip("=")), len(heading) - len(heading.rstrip("=")), len(heading) // 2, 6)


def _name(heading: str) -> str:
    return heading.replace(marks.BREAK, " ").strip("= ")


@lru_cache(maxsize=4096)
def _trailing_name(heading: str) -> str | None:
    name = to_simplified(_name(heading)).replace(" ", "").rstrip("：:").lower()
    return name if len(name) < 20 and _TRAILING.fullmatch(name) else None


def _is_trailing(lines: list[str], number: int) -> bool:
    heading = lines[number][1:50]
    name = _trailing_name(heading)
    if name not in _DOUBTFUL and not (name == "注释" and _level(heading) > 2):  # that may be about comments in code
        return name is not None
    section = takewhile(lambda line: line[0] != HEADING, lines[number + 1 : number + 20])
    return not any(line[0] == PARAGRAPH and line[-1] == "。" for line in section)


def _leads_nowhere(lines: list[str], number: int) -> bool:
    """Whether what this paragraph announces was dropped. A list after an image is still there."""
    following = number + 1
    while lines[following] == marks.GAP:
        following += 1
    kind = lines[following][0]
    return kind not in (ITEM, TERM) and (following > number + 1 or kind == HEADING)


def _without_lead_in(paragraph: str) -> str:
    text = paragraph[:-1]
    clause = max(map(text.rfind, "，。；！？" + marks.BREAK))
    if _POINTS_AHEAD.search(text, clause + 1) or len(text) - clause < 6:
        text = text[: clause + 1].rstrip("，；" + marks.BREAK)
    return text if text[-1:] in "。！？" else text + "。"
