"""Whole sections that go: those of sources and pointers, and those with nothing left in them."""

import re
from functools import lru_cache

from zhcorpus.script.mixed import to_simplified
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.document import Document, Gap, Paragraph, Section, plain

_VOCABULARY = table("vocabulary")
_TRAILING_NAME = "|".join(_VOCABULARY["trailing_sections"].split())
_TRAILING = re.compile(f"(?:{_TRAILING_NAME})(?:[与及和、/／&暨·]?(?:{_TRAILING_NAME}))*")
_DOUBTFUL = _VOCABULARY["doubtful_sections"].split()


def drop_reference_sections(document: Document) -> None:
    kept = []
    dropped_level = 0  # Inside a section that goes, this is its level.
    for section in document.sections:
        if 0 < dropped_level < section.level:
            continue
        dropped_level = 0
        if section.level and _is_reference_section(section):
            dropped_level = section.level
            section = Section(section.level, [])
        kept.append(section)
    document.sections = kept


@lru_cache(maxsize=4096)
def _reference_name(heading: str) -> str | None:
    name = to_simplified(heading).replace(" ", "").rstrip("：:").lower()
    if len(name) < 20 and _TRAILING.fullmatch(name):
        return name
    return None


def _is_reference_section(section: Section) -> bool:
    name = _reference_name(plain(section.heading)[:50])
    may_be_about_code = name == "注释" and section.level > 2
    if name not in _DOUBTFUL and not may_be_about_code:
        return name is not None
    return not any(isinstance(block, Paragraph) and plain(block.text).endswith("。") for block in section.blocks[:19])


def drop_empty_sections(document: Document) -> None:
    """A section stays if it has text of its own, or a subsection that stays. The lead always stays."""
    kept = []
    needed_below = 0  # A section above this level is the parent of one that stays.
    for section in reversed(document.sections):
        section.blocks = [block for block in section.blocks if not isinstance(block, Gap)]
        if section.blocks or section.level < needed_below or section.level == 0:
            kept.append(section)
            needed_below = section.level
    document.sections = kept[::-1]
