"""What is left empty in tables and infoboxes goes, once their holes are mended."""

import re

from zhcorpus.wikitext.data import table as data_table
from zhcorpus.wikitext.document import Document, Gap, Infobox, Table, Text, merged, plain
from zhcorpus.wikitext.losses import Losses, Reason
from zhcorpus.wikitext.prune.words import simplified

_GENERAL_HEADER = re.compile("|".join(data_table("boxes")["general_headers"].split()))


def drop_empty_cells(document: Document) -> None:
    for section in document.sections:
        for number, block in enumerate(section.blocks):
            if isinstance(block, Table):
                _tidy_table(block)
                if not block.rows:
                    document.losses.add(Reason.TABLE, "(no text in its rows)", "".join(map(plain, block.texts)))
                    section.blocks[number] = Gap.TABLE
            elif isinstance(block, Infobox):
                _tidy_infobox(block, document.title, document.losses)
                if not block.fields:
                    section.blocks[number] = Gap.BOX


def _has_words(text: Text) -> bool:
    return bool(text and plain(text).strip())


def _tidy_table(table: Table) -> None:
    rows = [row for row in table.rows if any(map(_has_words, row))]
    columns = zip(*table.heads, *rows, strict=False)
    kept = [number for number, column in enumerate(columns) if any(map(_has_words, column))]
    table.heads = [[row[number] for number in kept] for row in table.heads]
    table.rows = [[row[number] for number in kept] for row in rows]


def _tidy_infobox(infobox: Infobox, title: str, losses: Losses) -> None:
    """Drop the headers that say nothing, and the values whose label is blank or unknown."""
    fields = [field for field in infobox.fields if _has_words(field.value)]
    infobox.fields = []
    for field in fields:
        header = plain(field.header)
        if header and (header == title or _GENERAL_HEADER.fullmatch(simplified(header))):
            losses.add(Reason.FIELD, "(header)", header)
            field.header.clear()
        if field.label is None or _has_words(field.label):
            infobox.fields.append(field._replace(value=merged(field.value)))
        else:
            losses.add(Reason.FIELD, "(no label)", plain(field.value))
