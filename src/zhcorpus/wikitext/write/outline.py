"""Joining the sections of an article, and noting where each one lies."""

from collections.abc import Iterable
from typing import NamedTuple, TypedDict

from zhcorpus.wikitext.document import Section, plain

_BLANK_LINE = "\n\n"


class SectionSpan(TypedDict):
    """A section reaches from its heading to the blank line before the next heading, of whatever level."""

    heading: str
    level: int
    start: int
    end: int
    anchor: str | None


class WrittenArticle(NamedTuple):
    text: str
    sections: list[SectionSpan]


def joined_sections(sections: Iterable[tuple[Section, str]]) -> WrittenArticle:
    """Join the texts of the sections, and note where each lies. One with no text is left out."""
    texts, spans, start = [], [], 0
    for section, text in sections:
        if text:
            texts.append(text)
            heading, end = plain(section.heading), start + len(text)
            spans.append(SectionSpan(heading=heading, level=section.level, start=start, end=end, anchor=section.anchor))
            start = end + len(_BLANK_LINE)
    return WrittenArticle(_BLANK_LINE.join(texts), spans)
