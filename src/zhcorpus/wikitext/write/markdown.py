"""Writing a whole document as GitHub-flavoured Markdown."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from zhcorpus.wikitext.document import (
    Block,
    Document,
    Formula,
    Infobox,
    Item,
    Listing,
    Paragraph,
    Prose,
    Section,
    Table,
    Text,
    plain,
)
from zhcorpus.wikitext.write import inline
from zhcorpus.wikitext.write.fields import labelled_values
from zhcorpus.wikitext.write.lists import ListEntry, entries_of
from zhcorpus.wikitext.write.outline import WrittenArticle, joined_sections

Kind = Literal["prose", "lists", "tables", "infoboxes"]
_HARD_BREAK = "  \n"
_CLOSING_SIGNS = re.compile(r"#+$")


class Part(NamedTuple):
    """A block of Markdown. Parts stand a blank line apart."""

    kind: Kind
    markdown: str


def write_markdown(document: Document, sizes: Counter[str] | None = None) -> WrittenArticle:
    """Write a whole document, and add the characters of each kind of part to `sizes`."""
    sections = _parts_by_section(document)
    if sizes is not None:
        for _, parts in sections:
            for part in parts:
                sizes[part.kind] += len(part.markdown)
    return joined_sections([(section, _joined(parts)) for section, parts in sections])


def _joined(parts: list[Part]) -> str:
    return "\n\n".join(part.markdown for part in parts)


def _parts_by_section(document: Document) -> list[tuple[Section, list[Part]]]:
    """Each section with its parts. The title opens the lead, unless the page has nothing else."""
    sections = [(section, [part for part in _section(section) if part.markdown]) for section in document.sections]
    if document.title.strip() and any(parts for _, parts in sections):
        if sections[0][0].level:
            sections.insert(0, (Section(0, []), []))
        sections[0][1].insert(0, _heading(1, [document.title]))
    return sections


def infoboxes_of(document: Document) -> list[dict[str, object]]:
    """The labels and values of its infoboxes as plain text, for the `infoboxes` column."""
    infoboxes: list[dict[str, object]] = []
    for section in document.sections:
        for block in section.blocks:
            if isinstance(block, Infobox):
                fields = [
                    {"label": label, "value": plain(inline.joined_lines(value, "、"))}
                    for label, value in labelled_values(block)
                ]
                infoboxes.append({"name": block.name, "fields": fields})
    return infoboxes


def _heading(level: int, text: Text) -> Part:
    words = _CLOSING_SIGNS.sub(r"\\\g<0>", inline.one_line(text, " "))
    return Part("prose", f"{'#' * level} {words}" if words else "")


def _section(section: Section) -> Iterator[Part]:
    """Write a section. Its infoboxes come last, but stay in it, since a later one is not about the subject."""
    if section.level:
        yield _heading(max(section.level, 2), section.heading)
    blocks = [block for block in section.blocks if not isinstance(block, Infobox)]
    for quotation, run in groupby(blocks, key=lambda block: block.quotation if isinstance(block, Prose) else 0):
        parts = list(_blocks(list(run)))
        if quotation:
            lines = _joined([part for part in parts if part.markdown]).split("\n")
            yield Part("prose", "\n".join(f"> {line}" if line else ">" for line in lines if any(lines)))
        else:
            yield from parts
    for block in section.blocks:
        if isinstance(block, Infobox):
            yield _infobox(block)


def _blocks(blocks: list[Block]) -> Iterator[Part]:
    items: list[Item] = []
    for block in blocks:
        if isinstance(block, Item):
            items.append(block)
            continue
        yield from _list(items)
        items = []
        if isinstance(block, Paragraph):
            yield Part("prose", _paragraph(block.text))
        elif isinstance(block, Table):
            yield Part("tables", _paragraph(inline.joined_lines(block.caption, " ")))
            yield Part("tables", _table(block))
    yield from _list(items)


def _paragraph(text: Text) -> str:
    """Write a paragraph. A listing, or a formula on a line of its own, is a block between the other lines."""
    words = plain(text)
    if text == [words] and "\n" not in words:  # Most paragraphs are one line of plain words.
        return inline.at_line_start(inline.line_as_markdown(text, words))
    blocks: list[str] = []
    lines: list[str] = []
    for line in inline.lines_of(text):
        alone = _as_a_block(line)
        if alone:
            blocks += _HARD_BREAK.join(lines), alone
            lines = []
        else:
            lines.append(inline.at_line_start(inline.line_as_markdown(line, words)))
    return "\n\n".join(filter(None, [*blocks, _HARD_BREAK.join(lines)]))


def _as_a_block(line: Text) -> str:
    only = line[0] if len(line) == 1 else None
    if isinstance(only, Formula):
        return f"$${inline.tex_of(only)}$$"
    if isinstance(only, Listing):
        fence = inline.backticks_for(only.text, 3)
        return f"{fence}{only.language}\n{only.text}\n{fence}"
    return ""


def _list(items: list[Item]) -> Iterator[Part]:
    if not items:
        return
    for is_listed, run in groupby(entries_of(items), key=lambda entry: bool(entry.bullet)):
        if is_listed:
            yield Part("lists", _entries(list(run)))
        else:
            yield from (Part("prose", _paragraph(entry.text)) for entry in run)


def _entries(entries: list[ListEntry]) -> str:
    lines: list[str] = []
    bullets: dict[int, str] = {}  # This holds the last bullet of each list that is open, by its indent.
    for entry in entries:
        last = bullets.get(entry.indent, "- ")
        bullet = _bullet_after(last, entry.bullet)
        # Markdown lets a numbered list start directly under a line of text only if it starts at 1.
        starts_a_list = bullet[-2] != last[-2]
        if lines and starts_a_list and bullet != "- " and (bullet, last) != ("1. ", "- "):
            lines.append("")
        bullets = {indent: other for indent, other in bullets.items() if indent < entry.indent}
        bullets[entry.indent] = bullet
        first, *others = _paragraph(entry.text).split("\n")
        lines.append(" " * entry.indent + bullet + first)
        lines += [" " * (entry.indent + len(bullet)) + line if line else "" for line in others]
    return "\n".join(lines)


def _bullet_after(last: str, bullet: str) -> str:
    """Change between `1.` and `1)` where a numbered list starts again, because Markdown would otherwise count on."""
    if "- " in (last, bullet):
        return bullet
    starts_again = int(bullet[:-2]) <= int(last[:-2])
    return bullet[:-2] + (") " if last.endswith(". ") == starts_again else ". ")


def _row(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _table(table: Table) -> str:
    """Write a pipe table with one head row: each column has the words of all the heads above it.

    A line break in a head only keeps its column narrow, so it parts no words.
    """
    head = []
    for column in range(len(table.rows[0])):
        above = {plain(row[column]): inline.joined_lines(row[column], "") for row in table.heads}
        head.append(inline.one_line([part for text in above.values() for part in (*text, "\n")], " "))
    body = [_row([inline.one_line(cell, " ") for cell in row]) for row in table.rows]
    return "\n".join([_row(head), _row(["---"] * len(head)), *body])


def _infobox(infobox: Infobox) -> Part:
    lines = []
    for label, value in labelled_values(infobox):
        line = [label and label + "：", *inline.joined_lines(value, "、")]
        lines.append("- " + inline.at_line_start(inline.line_as_markdown(line, plain(line))))
    return Part("infoboxes", "\n".join(lines))
