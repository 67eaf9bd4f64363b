"""Reading CSV and TSV files, and keeping their text from being run as formulas."""

import csv
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.shapes import columns_with_text
from zhcorpus.io import texts

_FORMULA = re.compile(r"\s*[-=+@－＝＋＠](?![0-9.]*\s*\Z)")  # A number with its sign, or a sign alone, is harmless.


class CsvFile:
    """A table whose first line names its columns. Each row must have a cell for each of them."""

    def __init__(self, path: Path, encoding: str, keep_line_ends: bool = False) -> None:
        self.path, self._encoding, self._keep_line_ends = path, encoding, keep_line_ends
        # Where the decimal sign is a comma, Excel puts semicolons between the cells.
        separators = "\t,;" if texts.format_suffix(path) == ".tsv" else ",\t;"
        first_line = texts.start_of(path, encoding).lstrip("\n").partition("\n")[0]
        self.separator = next((sign for sign in separators if sign in first_line), separators[0])
        self.header = next((cells for _, cells in self._lines() if cells), [])

    def text_columns(self, columns: Sequence[str]) -> list[str]:
        """Return the names in the header that may hold text, and refuse a table that has none."""
        names = columns_with_text(str(self.path), columns, self.header) if self.header else []
        for name in names:
            if names.count(name) > 1:
                raise ZhcorpusError(f"{self.path} has more than one column named {name!r}: rename the others.")
        return names

    def rows(self) -> Iterator[tuple[str, list[str]]]:
        """Yield the cells of each row below the header, after its place. A blank line has no cells."""
        lines, width = self._lines(), len(self.header)
        next((cells for _, cells in lines if cells), None)
        for place, cells in lines:
            if len(cells) < width and not "".join(cells).strip():
                yield place, []
            elif len(cells) < width or any(cells[width:]):
                raise ZhcorpusError(
                    f"{place} has {len(cells)} cells, and the header has {width}. "
                    f"Put double quotes around a text that holds {self.separator!r} or a line break."
                )
            else:
                yield place, cells

    def _lines(self) -> Iterator[tuple[str, list[str]]]:
        csv.field_size_limit(sys.maxsize)  # By default a cell ends at 131,072 characters.
        with texts.open_text(self.path, self._encoding, self._keep_line_ends) as file:
            reader, line = csv.reader(file, delimiter=self.separator, strict=True), 1
            try:
                for cells in reader:
                    yield f"Line {line} of {self.path}", cells
                    line = reader.line_num + 1
            except csv.Error as error:
                raise ZhcorpusError(
                    f"Line {line} of {self.path} has a cell that starts with a double quote and does not end with one. "
                    "Put quotes around the whole cell, and double those inside it."
                ) from error


def as_spreadsheet_text(cell: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would run, such as `=1+1` or `-1是整数`."""
    return f"'{cell}" if _FORMULA.match(cell) else cell
