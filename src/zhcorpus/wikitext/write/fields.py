"""The labels of an infobox's fields, as they are written in Markdown and in the column `infoboxes`."""

from collections import Counter

from zhcorpus.wikitext.document import Infobox, Text, plain

_BULLETS = "•·-–—－└├ "


def labelled_values(infobox: Infobox) -> list[tuple[str, Text]]:
    """Each value with a label that holds by itself. 总计 under the header 面积 becomes 面积（总计）."""
    uses = Counter(_name(field.label) for field in infobox.fields)
    labelled = []
    header: Text | None = None
    group = ""  # This is the header, while it holds.
    parent = ""  # This is the last header or label that was not indented.
    was_indented = False
    for field in infobox.fields:
        if field.header is not header:
            header, was_indented = field.header, False
            parent = group = _name(header)
        label = _name(field.label)
        if not label:
            label = _name(header)
        elif plain(field.label or []).startswith(tuple(_BULLETS)):
            label, was_indented = _qualified(parent, label), True
        else:
            parent = label
            if was_indented:  # The header held for the indented labels alone.
                group = ""
            label = _qualified(label, _name(header)) if uses[label] > 1 else _qualified(group, label)
        labelled.append((label, field.value))
    return labelled


def _qualified(name: str, detail: str) -> str:
    if name in detail:
        return detail
    return f"{name}（{detail}）" if detail else name


def _name(label: Text | None) -> str:
    lines = plain(label or []).strip(_BULLETS + "：:").split("\n")
    return (" " if "".join(lines).isascii() else "").join(lines)
