"""Whole sections that go: those that hold sources or links, and those with nothing left in them.

A heading only raises the suspicion. What the section holds decides.
"""

import re
from enum import Enum
from functools import lru_cache

from zhcorpus.wikitext.document import Block, Document, Gap, Infobox, Paragraph, Prose, Section, Table, plain
from zhcorpus.wikitext.losses import Losses, Reason
from zhcorpus.wikitext.prune.words import any_of, simplified

_CITATION = re.compile(any_of("sections", "signs_of_a_citation"))
_SENTENCE = re.compile(r"[\u3400-\u9fff]{2}[^。！？]{0,200}[。！？]")
_HAN = re.compile(r"[\u3400-\u9fff]")
_SHORTEST_PROSE = 8  # Under a heading of sources, a paragraph with fewer Han characters is a name or a title.
_LONGEST_CITATION = 150


class Suspicion(Enum):
    """How surely a heading announces sources or links. `vocabulary.toml` lists the headings under these values."""

    SURE = "sure"  # Only paragraphs of prose stay.
    LIKELY = "likely"  # If the section holds a sentence, all but its citations stay.
    DOUBTFUL = "doubtful"  # The section stays, unless most of it is citations.


_NAMES = {suspicion: any_of("sections", suspicion.value) for suspicion in Suspicion}
_ANY_NAME = "|".join(_NAMES.values())
_SEVERAL_NAMES = re.compile(f"(?:{_ANY_NAME})(?:[与及和、/／&暨·・，,]?(?:{_ANY_NAME})){{1,3}}")


@lru_cache(maxsize=4096)
def _suspicion(heading: str) -> Suspicion | None:
    name = simplified(heading).replace(" ", "").rstrip("：:").lower()
    for suspicion in reversed(Suspicion):
        if re.fullmatch(_NAMES[suspicion], name):
            return suspicion
    if _SEVERAL_NAMES.fullmatch(name):  # An example is 注释与参考文献.
        return Suspicion.SURE if re.search(_NAMES[Suspicion.SURE], name) else Suspicion.LIKELY
    return None


def drop_reference_sections(document: Document) -> None:
    sections = document.sections
    kept = sections[:1]
    start = 1
    while start < len(sections):
        suspicion = _suspicion(plain(sections[start].heading)[:24])
        end = start + 1
        if suspicion:
            while end < len(sections) and sections[end].level > sections[start].level:
                end += 1
            kept += _without_sources(sections[start:end], suspicion, document.losses)
        else:
            kept.append(sections[start])
        start = end
    document.sections = kept


def _without_sources(family: list[Section], suspicion: Suspicion, losses: Losses) -> list[Section]:
    """What stays of a section and its subsections."""
    blocks = [block for section in family for block in section.blocks if isinstance(block, Prose)]
    if suspicion is Suspicion.SURE:
        staying = [block for block in blocks if _is_prose_paragraph(block)]
    else:
        staying = [block for block in blocks if not _is_citation(block)]
        if suspicion is Suspicion.DOUBTFUL and 2 * _size(staying) >= _size(blocks):
            return family
        if not any(_SENTENCE.search(plain(block.text)) for block in staying):
            staying = []

    tables = [block for section in family for block in section.blocks if isinstance(block, Table | Infobox)]
    stays: set[Block] = set(staying)
    lost = "".join(plain(block.text) for block in blocks if block not in stays)
    if suspicion is Suspicion.SURE:
        lost += "".join(plain(text) for block in tables for text in block.texts)
    else:
        stays.update(tables)
    if lost or not stays:
        losses.add(Reason.SECTION, plain(family[0].heading), lost)
    if not stays:
        return []
    for section in family:
        section.blocks = [block for block in section.blocks if block in stays]
    return family


def _size(blocks: list[Prose]) -> int:
    return sum(len(plain(block.text)) for block in blocks)


def _is_citation(block: Prose) -> bool:
    words = plain(block.text)
    is_long_paragraph = isinstance(block, Paragraph) and len(words) > _LONGEST_CITATION and words.count("。") > 1
    if is_long_paragraph:
        return False
    return block.has_source or bool(_CITATION.search(simplified(words[: 2 * _LONGEST_CITATION])))


def _is_prose_paragraph(block: Block) -> bool:
    if not isinstance(block, Paragraph):
        return False
    words = plain(block.text)
    return bool(_SENTENCE.search(words)) and len(_HAN.findall(words)) >= _SHORTEST_PROSE and not _is_citation(block)


def drop_empty_sections(document: Document) -> None:
    """A section stays if it has text of its own, or a subsection that stays. The lead always stays."""
    kept = []
    needed_below = 0  # A section above this level is the parent of one that stays.
    for section in reversed(document.sections):
        section.blocks = [block for block in section.blocks if not isinstance(block, Gap)]
        if section.blocks or section.level < needed_below or section.level == 0:
            kept.append(section)
            needed_below = section.level
        else:
            heading = plain(section.heading)
            document.losses.add(Reason.EMPTY_SECTION, heading, heading)
    document.sections = kept[::-1]
