"""Finding the tables of a text, and dropping those whose first line tells that they are no prose."""

import re
from itertools import pairwise

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.classes import HIDDEN, why_aside
from zhcorpus.wikitext.losses import Reason
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.preprocess.side_effects import has_side_effect, rules_in

# What may stand before the sign that starts a table, a row or a cell.
INDENT = f" \t{marks.DROPPED}{marks.BREAK}"
_EDGE = re.compile(rf"\n[:{INDENT}]*(?:(\{{\|)|\|\}}(?!\}}))")
# A heading is in a cell if it starts that cell or if a row follows it. Any other ends a table that was left open.
_HEADING_IN_A_CELL = r"[|!][ \t]*\n+==|\n==.*(?=\n\s*[|!])"
_HEADING = re.compile(rf"{_HEADING_IN_A_CELL}|(\n==)")
_END_OF_ROWS = re.compile(rf"{_HEADING_IN_A_CELL}|(\n==|\n[ \t]*\n(?![ \t]*[|!\n]))")
_LONGEST_FRAME = 300
_DATA_CLASSES = ("wikitable", "sortable", "prettytable")
_REASONS = {str(reason): reason for reason in Reason}


def split_tables(text: str, unclosed_too: bool = True) -> list[str]:
    """Text and its outermost tables in turn. `text` must start with a newline."""
    edges = [edge for span in _table_spans(text, unclosed_too) for edge in span]
    return [text[start:end] for start, end in pairwise([0, *edges, len(text)])]


def _table_spans(text: str, unclosed_too: bool) -> list[tuple[int, int]]:
    """The start and end of each outermost table.

    A table that is never closed ends at the next heading, or at the next paragraph that is not a row.
    """
    ends: dict[int, int | None] = {}
    opened = []
    for edge in _EDGE.finditer(text):
        if edge[1]:
            opened.append(edge.start(1))
            ends[edge.start(1)] = None
        elif opened:
            ends[opened.pop()] = edge.end()

    spans: list[tuple[int, int]] = []
    done = 0
    for start, end in ends.items():
        if start < done:
            done = max(done, end or 0)
            spans[-1] = spans[-1][0], done  # A table that is left open holds the whole of one that starts in it.
            continue
        if end is None and unclosed_too:
            end = end_of_rows(text, start)
        if end is not None:
            spans.append((start, end))
            done = end
    return spans


def end_of_rows(text: str, start: int) -> int:
    """Where a table that is left open ends: at a heading or a paragraph that is in no cell."""
    return next((found.start() for found in _END_OF_ROWS.finditer(text, start) if found[1]), len(text))


def has_heading(source: str) -> bool:
    """Whether the table holds a heading that is in no cell. Its `|}` then belongs to a later table."""
    return "\n==" in source and any(found[1] for found in _HEADING.finditer(source))


def may_be_a_frame(source: str) -> bool:
    """Whether a table with a class of data may yet be a mere frame: around sections, or around a formula."""
    return ("\n==" in source and "。" in source) or len(source) < _LONGEST_FRAME


def table_attributes(source: str) -> str:
    return source[2:1000].partition("\n")[0]


def why_not_prose(attributes: str) -> tuple[str, str] | None:
    """The reason to drop a table whose attributes tell what it is, and the class that says so."""
    aside = why_aside(attributes)
    if aside:
        return aside
    for name in _DATA_CLASSES:
        if name in attributes:
            return Reason.TABLE, name
    return None


def dropped_table(source: str, why: tuple[str, str], page: Page) -> str:
    """Count a table that goes, and return what takes its place."""
    verdict, name = why
    if verdict != HIDDEN:
        page.losses.add(_REASONS.get(verdict, Reason.BOX), name, source)
    return (marks.TABLE if verdict == Reason.TABLE else marks.GAP) + rules_in(source)


def drop_data_tables(text: str, page: Page) -> str:
    """Drop the tables that are plainly no prose, so that the templates in their cells cost nothing.

    The parser would drop them anyway. It deals with all that are not so plain.
    """
    if "{|" not in text:
        return text
    parts = split_tables("\n" + text, unclosed_too=False)
    for i in range(1, len(parts), 2):
        source = parts[i]
        why = why_not_prose(table_attributes(source))
        may_be_closed_by_a_template = "}}\n\n" in source or has_heading(source)
        if why and not (may_be_closed_by_a_template or may_be_a_frame(source) or has_side_effect(source)):
            parts[i - 1] = parts[i - 1].rstrip(":")
            parts[i] = dropped_table(source, why, page)
    return "".join(parts)[1:]
