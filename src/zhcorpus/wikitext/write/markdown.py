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
from zhcorpus.wikitext.write.lists import Entry, entries_of
from zhcorpus.wikitext.write.outline import Written, joined_sections

Kind = Literal["prose", "lists", "tables", "infoboxes"]
_HARD_BREAK = "  \n"
_CLOSING_SIGNS = re.compile(r"#+$")


class Part(NamedTuple):
    """Parts stand a blank line apart."""

    kind: Kind
    markdown: str


def write_markdown(document: Document, sizes: Counter[str] | None = None) -> Written:
    """The characters of each kind of part are added to `sizes`."""
    sections = _parts_by_section(document)
    if sizes is not None:
        for _, parts in sections:
            for part in parts:
                sizes[part.kind] += len(part.markdown)
    return joined_sections([(section, _joined(parts)) for section, parts in sections])


def _joined(parts: list[Part]) -> str:
    return "\n\n".join(part.markdown for part in parts)


def _parts_by_section(document: Document) -> list[tuple[Section, list[Part]]]:
    """The title opens the lead. A page with nothing but a title has no parts."""
    sections = [(section, [part for part in _section(section) if part.markdown]) for section in document.sections]
    if document.title.strip() and any(parts for _, parts in sections):
        if sections[0][0].level:
            sections.insert(0, (Section(0, []), []))
        sections[0][1].insert(0, _heading(1, [document.title]))
    return sections


def infoboxes_of(document: Document) -> list[dict[str, object]]:
    """Their labels and values as plain text, for the `infoboxes` column."""
    infoboxes: list[dict[str, object]] = []
    for section in document.sections:
        for block in section.blocks:
            if isinstance(block, Infobox):
                fields = [
                    {"label": plain(field.label), "value": plain(inline.joined_lines(field.value, "、"))}
                    for field in block.fields
                ]
                infoboxes.append({"name": block.name, "fields": fields})
    return infoboxes


def _heading(level: int, text: Text) -> Part:
    words = _CLOSING_SIGNS.sub(r"\\\g<0>", inline.one_line(text, " "))
    return Part("prose", f"{'#' * level} {words}" if words else "")


def _section(section: Section) -> Iterator[Part]:
    """An infobox comes after the text of its own section, because one in a later section is not about the subject."""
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
    """A listing, or a formula on a line of its own, is a block between the other lines."""
    words = plain(text)
    blocks: list[str] = []
    lines: list[str] = []
    for line in inline.lines_of(text):
        alone = _as_a_block(line)
        if alone:
            blocks += _HARD_BREAK.join(lines), alone
            lines = []
        else:
            lines.append(inline.at_line_start(inline.written(line, words)))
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


def _entries(entries: list[Entry]) -> str:
    lines: list[str] = []
    bullets: dict[int, str] = {}  # This holds the last bullet of each list that is open, by its indent.
    for entry in entries:
        # Markdown lets a numbered list start directly under a line of text only if it starts at 1.
        starts_a_list = bullets.get(entry.indent, "- ") == "- "
        if lines and starts_a_list and entry.bullet not in ("- ", "1. "):
            lines.append("")
        bullets = {indent: bullet for indent, bullet in bullets.items() if indent < entry.indent}
        bullets[entry.indent] = entry.bullet
        first, *others = _paragraph(entry.text).split("\n")
        lines.append(" " * entry.indent + entry.bullet + first)
        lines += [" " * (entry.indent + len(entry.bullet)) + line if line else "" for line in others]
    return "\n".join(lines)


def _row(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _table(table: Table) -> str:
    """The head rows are merged: each column has the words of all the heads above it.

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
    for field in infobox.fields:
        line = [*field.label, "：", *inline.joined_lines(field.value, "、")]
        lines.append("- " + inline.at_line_start(inline.written(line, plain(line))))
    return Part("infoboxes", "\n".join(lines))
