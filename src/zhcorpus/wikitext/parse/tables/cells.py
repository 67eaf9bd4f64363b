"""A cell's content becomes one line of wikitext. The later steps clean it like any line, and it then fills its cell."""

import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.classes import HIDDEN, why_aside
from zhcorpus.wikitext.document import Text
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.parse.tables.syntax import SourceCell, read_table
from zhcorpus.wikitext.preprocess.tables import split_tables

_UNSEEN = re.compile(rf"<[^<>]*>|&nbsp;|[\s{marks.CONTROLS}]")
_ITEM = re.compile(rf"\n[ {marks.DROPPED}]*[*#]+[*#:; ]*|<li(?:\s[^<>]*)?>")
_OTHER_BLOCK = re.compile(r"\n[:;]+|\n\n|\n-{4,}|</?(?:d[dt]|h[1-6]|blockquote)(?:\s[^<>]*)?>")
_HEADING = re.compile(r"\n=+([^=\n]*)=+")
_MAX_NESTING = 4


def visible(cell: SourceCell) -> str:
    """Roughly the characters that a reader sees in it."""
    return _UNSEEN.sub("", cell.content)


def is_hidden(cell: SourceCell) -> bool:
    why = why_aside(cell.attributes) if "none" in cell.attributes else None
    return why is not None and why[0] == HIDDEN


def one_line(content: str, depth: int = 0) -> str:
    """Items and paragraphs are parted by line breaks that the reader sees. A table inside gives a line for each row."""
    if "\n" not in content and "<" not in content:
        return content
    if "{|" in content:
        content = _without_tables("\n" + content, depth)
    content = _HEADING.sub(rf"{marks.BREAK}\1{marks.BREAK}", content)
    content = _OTHER_BLOCK.sub(marks.BREAK, _ITEM.sub(marks.BREAK, content))
    return content.replace("\n", " ")


def _without_tables(text: str, depth: int) -> str:
    parts = split_tables(text)
    for i in range(1, len(parts), 2):
        rows = read_table(parts[i]).rows if depth < _MAX_NESTING else []
        lines = [" ".join(one_line(cell.content, depth + 1) for cell in row) for row in rows]
        parts[i] = marks.BREAK + marks.BREAK.join(lines) + marks.BREAK
    return "".join(parts)


class Slots:
    """The texts of one table or infobox. Each is empty until the parser reaches its line."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._known: dict[SourceCell, Text] = {}
        self._lines: list[str] = []
        self.texts: list[Text] = []

    def text_of(self, cell: SourceCell | None) -> Text:
        """A cell that is asked for twice has the same text."""
        if cell is None:
            return []
        if cell not in self._known:
            text: Text = []
            self._known[cell] = text
            self.texts.append(text)
            self._lines.append(self._page.place(text) + one_line(cell.content))
        return self._known[cell]

    def lines(self) -> str:
        return "".join(self._lines)
