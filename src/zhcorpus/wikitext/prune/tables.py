"""What is left empty in tables and infoboxes goes, once their holes are mended."""

from collections import Counter

from zhcorpus.wikitext.document import Document, Field, Gap, Infobox, Table, Text, merged, plain
from zhcorpus.wikitext.losses import Losses, Reason

_BULLETS = "•·-–—－└├ "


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
    """A label such as 总计 means little by itself. So it names its header, if it is indented or occurs twice."""
    fields = []
    for field in infobox.fields:
        if _has_words(field.value) and _name(field.label):
            fields.append(field)
        elif _has_words(field.value):
            losses.add(Reason.FIELD, "(no label)", plain(field.value))

    uses = Counter(_name(field.label) for field in fields)
    infobox.fields = []
    above = ""  # This is the last header or label that was not indented.
    header: Text | None = None
    for field in fields:
        if field.header is not header:
            header = field.header
            above = _name(header)
        label = _name(field.label)
        if plain(field.label).startswith(tuple(_BULLETS)):
            label = f"{above}（{label}）" if above else label
        else:
            above = label
            if uses[label] > 1 and _name(field.header):
                label = f"{label}（{_name(field.header)}）"
        infobox.fields.append(Field([label], merged(field.value), field.header))


def _name(label: Text) -> str:
    lines = plain(label).strip(_BULLETS + "：:").split("\n")
    return (" " if "".join(lines).isascii() else "").join(lines)
