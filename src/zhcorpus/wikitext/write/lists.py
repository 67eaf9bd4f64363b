"""Wikitext marks a list item with a sign for each level, and Markdown indents it. This turns the one into the other."""

from dataclasses import dataclass

from zhcorpus.wikitext.document import Item, Text, plain

_MAX_DEPTH = 8


@dataclass(slots=True)
class ListEntry:
    """An item with its place. If `bullet` is empty, it is a paragraph, as a line that is only indented is."""

    text: Text
    indent: int
    bullet: str


@dataclass(slots=True)
class _OpenItem:
    markers: str
    indent: int  # This is where the item's text starts, and so where what is under it starts.

    def holds(self, markers: str) -> bool:
        if self.markers.endswith(";") and markers.startswith(self.markers[:-1] + ":"):
            return True
        # Authors also indent with a colon under any other sign.
        same_start = all(sign in (own, ":") for own, sign in zip(self.markers, markers, strict=False))
        return same_start and len(markers) > len(self.markers)


def entries_of(items: list[Item]) -> list[ListEntry]:
    """Give each item of a list its indent and bullet. A term and its first definition become one entry."""
    entries: list[ListEntry] = []
    parents: list[_OpenItem] = []
    for number, item in enumerate(items):
        if number and _defines(item, items[number - 1]):
            continue
        while parents and (not parents[-1].holds(item.markers) or len(parents) >= _MAX_DEPTH):
            parents.pop()
        indent = parents[-1].indent if parents else 0
        following = items[number + 1] if number + 1 < len(items) else None

        text, bullet = item.text, "- "
        if following and _defines(following, item):
            colon = "" if plain(text).endswith(("：", ":")) else "："
            text = [*text, colon, *following.text]
        elif item.markers.endswith("#"):
            bullet = f"{item.number}. "
        elif not parents and not _is_listed(item, following):
            bullet = ""
        entries.append(ListEntry(text, indent, bullet))
        if bullet:
            parents.append(_OpenItem(item.markers, indent + len(bullet)))
    return entries


def _defines(item: Item, term: Item) -> bool:
    is_bare_term = term.markers.endswith(";") and not term.has_definition
    return is_bare_term and item.markers == term.markers[:-1] + ":"


def _is_listed(item: Item, following: Item | None) -> bool:
    """Whether the line gets a bullet. One that is only indented does not, nor does a term with nothing under it."""
    if item.markers.endswith("*") or item.has_definition:
        return True
    return item.markers.endswith(";") and following is not None and _OpenItem(item.markers, 0).holds(following.markers)
