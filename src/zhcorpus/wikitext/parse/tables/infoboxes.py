"""An infobox is a table too. Each row with a label and a value becomes a field, and the other rows go."""

import re
from collections.abc import Iterator

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Field, Infobox
from zhcorpus.wikitext.losses import Reason
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.parse.tables.cells import Slots, is_hidden, visible
from zhcorpus.wikitext.parse.tables.syntax import SourceCell, SourceTable, read_table
from zhcorpus.wikitext.preprocess.side_effects import rules_in
from zhcorpus.wikitext.preprocess.tables import split_tables

_MAX_NESTING = 4
_LONGEST_LABEL = 30
_WORD = re.compile(r"[^\W\d_]+")
_FILE_NAME = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|webp|ogg|pdf)$", re.I)


def infobox_of(source: SourceTable, page: Page) -> str:
    """The lines that place the infobox and fill its fields."""
    slots = Slots(page)
    infobox = Infobox("", [], slots.texts)
    header: SourceCell | None = None
    rules = []
    for row in _rows(source, 0):
        if len(row) == 1 and row[0].is_head:
            header = row[0]
        elif len(row) % 2 == 0 and _are_fields(row, page):
            for label, value in zip(row[::2], row[1::2], strict=True):
                if not _FILE_NAME.search(value.content.strip()):
                    infobox.fields.append(Field(slots.text_of(label), slots.text_of(value), slots.text_of(header)))
        else:
            words = "".join(map(visible, row))
            if words:
                page.losses.add(Reason.FIELD, "(no label)", words)
            rules += [rules_in(cell.content) for cell in row]
    return marks.NOTHING + "".join(rules) + page.place(infobox) + slots.lines() + "\n\n"


def _rows(table: SourceTable, depth: int) -> Iterator[list[SourceCell]]:
    """One infobox may be embedded in a cell of another. Its rows then count as the outer one's."""
    for cells in table.rows:
        row = [cell for cell in cells if not is_hidden(cell)]
        content = "\n" + row[-1].content if row else ""
        is_embedded = "{|" in content and (len(row) == 1 or "infobox" in content)
        if is_embedded and depth < _MAX_NESTING:
            for embedded in split_tables(content)[1::2]:
                yield from _rows(read_table(embedded), depth + 1)
        elif row:
            yield row


def _are_fields(row: list[SourceCell], page: Page) -> bool:
    """Two cells side by side need not be a label and its value. They may be the two sides in a war."""
    if any(value.is_head for value in row[1::2]):
        return False
    return all(label.is_head or _is_from_the_template(label, page) for label in row[::2])


def _is_from_the_template(cell: SourceCell, page: Page) -> bool:
    """A plain cell is a label if the template itself wrote its words, and not the article."""
    text = visible(cell)
    words = _WORD.findall(text.replace("zh", ""))
    if not words or len(text) > _LONGEST_LABEL:
        return False
    return any(all(word in source for word in words) for source in page.table_sources.values())
