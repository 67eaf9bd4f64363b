"""A table of data becomes a grid with one head row, in which a spanning cell stands in each of its places."""

import re
from collections import Counter

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Table, Text
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.parse.tables.cells import CellTexts, has_room_for_cells, visible
from zhcorpus.wikitext.parse.tables.syntax import SourceCell, SourceTable

_SPAN = re.compile(r"""(col|row)span\s*=\s*["']?\s*([0-9]{1,9})""", re.I)
_MAX_COLUMNS_SPANNED = 100
_MAX_HEAD_ROWS = 4
_SHORTEST_SUMMARY = 30
_LONGEST_HEAD = 12
_DIGIT = re.compile("[0-9]")
_FIGURE = re.compile("[约約+−$¥€£▲▼-]?[0-9]")
_TOTAL = re.compile("[总總合共][计計]")
_YEAR = re.compile("(?:1[5-9]|20)[0-9]{2}(?![0-9,.])")

Row = list[SourceCell | None]


def grid_of(source: SourceTable, page: Page) -> str | None:
    """The lines that place the table and fill its cells. None if the page has no room left for it."""
    if not has_room_for_cells(1 + sum(map(len, source.rows)), page):
        return None
    rows = _laid_out(source.rows, page)
    if rows is None:
        return None
    titles = [source.caption.content] if source.caption else []
    for _ in range(_MAX_HEAD_ROWS):
        if rows and (_is_blank(rows[0]) or _is_title(rows)):
            titles += [cell.content for cell in dict.fromkeys(rows.pop(0)) if cell]
    caption = SourceCell("", [marks.BREAK.join(titles)], is_head=False)
    heads = _head_rows(rows)
    body, notes = _without_prose_rows(rows[len(heads) :])
    width = max(map(len, body), default=0)

    cell_texts = CellTexts(page)

    def texts(row: Row) -> list[Text]:
        return [cell_texts.text_of(cell) for cell in row] + [[] for _ in range(width - len(row))]

    table = Table(cell_texts.text_of(caption), [*map(texts, heads)], [*map(texts, body)], cell_texts.texts)
    paragraphs = "".join(f"\n{note.content.strip()}\n" for note in notes)
    return "\n".join(source.outside) + page.place(table) + cell_texts.lines() + "\n" + paragraphs


def _spans(cell: SourceCell) -> tuple[int, int]:
    """How many columns and rows it takes."""
    if not cell.attributes:
        return 1, 1
    spans = {direction.lower(): max(int(count), 1) for direction, count in _SPAN.findall(cell.attributes)}
    return min(spans.get("col", 1), _MAX_COLUMNS_SPANNED), spans.get("row", 1)


def _laid_out(rows: list[list[SourceCell]], page: Page) -> list[Row] | None:
    """Put the cells where a browser does. A column in which no cell starts only repeats another, and is left out."""
    grid: list[Row] = [[] for _ in rows]
    starts = set()
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column < len(grid[number]) and grid[number][column]:
                column += 1
            across, down = _spans(cell)
            for places in grid[number : number + down]:
                missing = max(column + across - len(places), 0)
                if (missing > 1 or across * down > 1) and not page.has_room_for(missing + across):
                    return None
                places += [None] * missing
                for place in range(column, column + across):
                    places[place] = places[place] or cell
            starts.add(column)
            column += across

    columns = sorted(starts)
    if not page.has_room_for(len(columns) * len(grid)):
        return None
    grid = [[places[column] if column < len(places) else None for column in columns] for places in grid if places]
    if not page.has_room_for(sum(len(cell.content) for places in grid for cell in places if cell)):
        return None
    return grid


def _spans_the_row(row: Row) -> bool:
    return len(row) > 1 and row[0] is not None and row[0] is row[-1]


def _is_head(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    return any(cell.is_head for cell in cells) and all(cell.is_head or not visible(cell) for cell in cells)


def _is_blank(row: Row) -> bool:
    """Whether the row is only a bar of colour or a picture. An empty row of head cells is still the head."""
    return not any(cell and visible(cell) for cell in row) and not (_is_head(row) and len(set(row)) > 1)


def _is_title(rows: list[Row]) -> bool:
    """Whether the first row is one cell that titles the table. A head above just two others is a part of each."""
    if len(rows) < 2 or not _spans_the_row(rows[0]):
        return False
    if _is_head(rows[0]):
        return len(rows[0]) > 2 or not _is_head(rows[1])
    return _is_head(rows[1]) and not _spans_the_row(rows[1])


def _head_rows(rows: list[Row]) -> list[Row]:
    heads: list[Row] = []
    for row in rows[:_MAX_HEAD_ROWS]:
        if not _is_head(row) or (heads and (_spans_the_row(row) or _is_total(row, heads[-1]))):
            break
        heads.append(row)
    if len(heads) == len(rows):
        return heads[:1]
    if not heads and len(rows) > 1 and _looks_like_a_head(rows):
        return rows[:1]
    return heads


def _is_total(row: Row, above: Row) -> bool:
    """Whether a row of head cells is data in bold: it says 总计, or has a name of its own and then a figure.

    A year is no figure where it divides the head above it.
    """
    if any(cell and cell is upper for cell, upper in zip(row, above, strict=True)):
        return False
    if row[0] and _TOTAL.fullmatch(visible(row[0])):
        return True
    places = Counter(above)
    has_name = False
    for cell, upper in zip(row, above, strict=True):
        words = visible(cell) if cell else ""
        if has_name and _FIGURE.match(words) and not (places[upper] > 1 and _YEAR.match(words)):
            return True
        has_name |= bool(words) and not (places[upper] > 1 and _FIGURE.match(words))
    return False


def _looks_like_a_head(rows: list[Row]) -> bool:
    """Whether an unmarked first row is the head: it has short words and no digits."""
    if any(cell and cell.is_head for row in rows for cell in row) or _spans_the_row(rows[0]):
        return False
    words = [visible(cell) if cell else "" for cell in rows[0]]
    return all(0 < len(word) <= _LONGEST_HEAD and not _DIGIT.search(word) for word in words)


def _prose_across(row: Row) -> SourceCell | None:
    """The cell that fills the row with sentences. It would make little sense to repeat them in each column."""
    cell = row[-1]
    is_across = cell is not None and len(row) > 2 and (cell is row[0] or (cell is row[1] and len(row) > 3))
    if cell and is_across and "。" in cell.content and len(visible(cell)) >= _SHORTEST_SUMMARY:
        return cell
    return None


def _without_prose_rows(rows: list[Row]) -> tuple[list[Row], list[SourceCell]]:
    """The rows and the footnotes. A summary under an episode becomes the last cell of that episode's row."""
    kept: list[Row] = []
    notes = []
    summaries = sum(_prose_across(row) is not None for row in rows)
    for number, row in enumerate(rows, 1):
        prose = _prose_across(row)
        is_footnote = number == len(rows) and summaries == 1
        if prose is None:
            kept.append(row)
        elif is_footnote or not kept or len(kept[-1]) > len(row):
            notes.append(prose)
        else:
            kept[-1] = [*kept[-1], prose]
    return kept, notes
