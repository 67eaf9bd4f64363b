"""What is left empty in tables and infoboxes goes, once their holes are mended."""

from zhcorpus.wikitext.document import Document, Gap, Infobox, Table, Text, merged, plain
from zhcorpus.wikitext.losses import Losses, Reason


def drop_empty_cells(document: Document) -> None:
    for section in document.sections:
        for number, block in enumerate(section.blocks):
            if isinstance(block, Table):
                _tidy_table(block)
                if not block.rows:
                    document.losses.add(Reason.TABLE, "(no text in its rows)", "".join(map(plain, block.texts)))
                    section.blocks[number] = Gap.TABLE
            elif isinstance(block, Infobox):
                _tidy_infobox(block, document.losses)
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


def _tidy_infobox(infobox: Infobox, losses: Losses) -> None:
    """A value goes if its label is blank or unknown."""
    fields = [field for field in infobox.fields if _has_words(field.value)]
    infobox.fields = []
    for field in fields:
        if field.label is None or _has_words(field.label):
            infobox.fields.append(field._replace(value=merged(field.value)))
        else:
            losses.add(Reason.FIELD, "(no label)", plain(field.value))
