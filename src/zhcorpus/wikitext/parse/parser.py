"""Expanded wikitext becomes a document. This is where the marks end."""

import re
from functools import lru_cache

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import ConversionRules, Document, Gap, Item, Paragraph, Section, Text, Verbatim
from zhcorpus.wikitext.losses import Losses
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.parse import lines
from zhcorpus.wikitext.parse.html import decode_entities, strip_html
from zhcorpus.wikitext.parse.variants import resolve_variants

_INDEXED_MARK = re.compile(f"([{marks.VERBATIM}{marks.HOLE}{marks.CHANGE}].)", re.S)
_NOT_PLAIN = re.compile(f"[{marks.ALL}&{{}}]")
_CAPTION_REST = re.compile(rf"(?m)^{marks.IMAGE}.*{marks.STRAY} *$")
_DEFINITION = re.compile(r" ?: ?(?=[^\0-~])| : ")
_DISAMBIGUATION_TITLE = re.compile(r"[(（]消歧[义義][)）]$")
_GAP = Gap()


def parse(text: str, page: Page, variant: str) -> Document:
    """`variant` decides which side is taken where the page offers a choice of words."""
    text = resolve_variants(strip_html(text, page), page, variant)
    if marks.STRAY in text:
        text = _CAPTION_REST.sub(marks.IMAGE, text).replace(marks.STRAY, "")
    categories = [" ".join(_name(name, page).replace("_", " ").split()) for name in page.categories]
    rules = ConversionRules(
        groups=[_name(name, page) for name in page.groups],
        own=[_name(rule, page) for rule in page.rules],
        title=_name(page.title_rule if page.title_rule.strip() else page.title_in_text, page),
    )
    return Document(
        title=page.title,
        sections=_sections(text, page),
        categories=[name for name in categories if name],
        is_disambiguation=page.is_disambiguation or bool(_DISAMBIGUATION_TITLE.search(page.title)),
        rules=rules,
        losses=Losses(),
        has_unknowns=bool(page.holes),
    )


def _sections(text: str, page: Page) -> list[Section]:
    sections = [Section(0, [])]
    blocks = sections[0].blocks
    for line in lines.tidy_lines(text):
        kind = line[0]
        if kind == lines.PARAGRAPH:
            blocks.append(Paragraph(_text(line[1:], page)))
        elif kind == lines.ITEM:
            markers, _, words = line[1:].partition(" ")
            if ";" in markers:
                words = _DEFINITION.sub("：", words, count=1)
            blocks.append(Item(_text(words, page), markers))
        elif kind == lines.HEADING:
            name = line[1:].replace(marks.BREAK, " ").strip("= ")
            sections.append(Section(_level(line[1:]), _text(name, page)))
            blocks = sections[-1].blocks
        else:
            blocks.append(_GAP)
    return sections


@lru_cache(maxsize=4096)
def _level(heading: str) -> int:
    opening = len(heading) - len(heading.lstrip("="))
    closing = len(heading) - len(heading.rstrip("="))
    return min(opening, closing, len(heading) // 2, 6)


def _text(line: str, page: Page) -> Text:
    if marks.BREAK in line:
        line = line.replace(marks.BREAK, "\n")
    if marks.VERBATIM not in line and marks.HOLE not in line and marks.CHANGE not in line:
        return [line]
    text: Text = []
    for piece in _INDEXED_MARK.split(line):
        kind = piece[:1]
        if kind == marks.VERBATIM:
            text.append(Verbatim(page.verbatim[marks.index_of(piece[1])]))
        elif kind == marks.HOLE:
            text.append(page.holes[marks.index_of(piece[1])])
        elif kind == marks.CHANGE:
            text.append(page.changes[marks.index_of(piece[1])])
        elif piece:
            text.append(piece)
    return text


def _name(text: str, page: Page) -> str:
    """A rule or a name that is used outside the text. With a hole in it, it is of no use."""
    if not _NOT_PLAIN.search(text):
        return text
    if marks.HOLE in text:
        return ""
    text = marks.ANY.sub("", decode_entities(page.restore(text)))
    return text.replace("-{R|", "").replace("-{", "").replace("}-", "")
