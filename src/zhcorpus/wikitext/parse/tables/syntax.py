"""Cutting a table into rows and cells."""

import re
from dataclasses import dataclass, field

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.preprocess.side_effects import rules_in
from zhcorpus.wikitext.preprocess.tables import INDENT

_HTML_TAG = re.compile(r"<(/?)(?i:(table|tr|td|th|caption))(?:\s([^<>]*))?>")
_AS_WIKITEXT = {"table": "\n{{| {}\n", "tr": "\n|- {}\n", "td": "\n| {} |", "th": "\n! {} |", "caption": "\n|+ {} |"}
# A template may bring the pipe that ends a cell's attributes, as in `rowspan=2 {{won}}`. This one is unknown.
_ATTRIBUTES_AND_A_HOLE = re.compile(rf"""\s*(?:[a-z]+\s*=\s*(?:"[^"]*"|[\w#%]+)\s*){{1,6}}(?=[{marks.HOLE_CLASS}])""")
_ONLY_HOLES = re.compile(rf"\s*[{marks.HOLE_CLASS}]+\s*")
_HIDDEN = re.compile(r"(?:display|Display|DISPLAY) *: *(?i:none)")
_MAX_ATTRIBUTES = 600


@dataclass(slots=True, eq=False)
class SourceCell:
    attributes: str
    lines: list[str]
    is_head: bool

    @property
    def content(self) -> str:
        return self.lines[0] if len(self.lines) == 1 else "\n".join(self.lines)


@dataclass(slots=True)
class SourceTable:
    caption: SourceCell | None = None
    rows: list[list[SourceCell]] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)  # A browser shows these lines, which are in no cell, above it.


def html_tables_as_wikitext(text: str) -> str:
    """Write `<table>`, `<tr>` and `<td>` in the wiki's own syntax, so that one reader serves both."""

    def rewritten(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if tag[1]:
            return "\n|}\n" if name == "table" else ""
        attributes = " ".join((tag[3] or "").replace("|", " ").split())
        return _AS_WIKITEXT[name].format(attributes)

    return _HTML_TAG.sub(rewritten, text)


def read_table(source: str) -> SourceTable:
    """Cut a table, from its `{|` on, into the rows that a reader sees. A table inside a cell stays as it is."""
    table = SourceTable()
    row: list[SourceCell] = []
    open_lines = table.outside  # A line that starts no cell carries on the one before it.
    may_hide = _is_hidden(source)
    is_row_hidden = False
    depth = 0  # This many tables are open inside the cell.
    for line in source.split("\n")[1:]:
        bare = line.lstrip(INDENT)
        if bare.lstrip(":").startswith("{|"):
            depth += 1
            open_lines.append(line)
        elif depth:
            depth -= bare.startswith("|}")
            open_lines.append(line)
        elif bare.startswith("|}"):
            break
        elif bare.startswith("|-"):
            row = []
            is_row_hidden = may_hide and _is_hidden(bare)
            open_lines = table.outside
        elif bare.startswith("|+"):
            table.caption = _cell(bare[2:], is_head=False)
            open_lines = table.caption.lines
        elif bare.startswith(("|", "!")):
            cells = _cells(bare)
            open_lines = cells[-1].lines
            if is_row_hidden or (may_hide and _is_hidden(bare)):
                hidden = {
                    cell: rules_in(cell.content) for cell in cells if is_row_hidden or _is_hidden(cell.attributes)
                }
                table.outside += filter(None, hidden.values())
                cells = [cell for cell in cells if cell not in hidden]
            if cells and not row:
                table.rows.append(row)
            row += cells
        elif _ONLY_HOLES.fullmatch(line) and row and row[-1].lines[0].strip():
            table.outside.append(line)  # This is more likely a row that we cannot make than a part of the cell.
        else:
            open_lines.append(line)
    return table


def _is_hidden(attributes: str) -> bool:
    return _HIDDEN.search(attributes) is not None


def _cells(line: str) -> list[SourceCell]:
    is_head, sources = line[0] == "!", line[1:]
    if is_head:
        sources = sources.replace("!!", "||")
    return [_cell(source, is_head) for source in sources.split("||")]


def _cell(source: str, is_head: bool) -> SourceCell:
    attributes, pipe, content = source.partition("|")
    before_a_hole = None if pipe or "=" not in source else _ATTRIBUTES_AND_A_HOLE.match(source)
    if before_a_hole:
        return SourceCell(before_a_hole[0], [source[before_a_hole.end() :]], is_head)
    if not pipe or "-{" in attributes:  # The pipe in `-{R|…}-` ends no attributes.
        return SourceCell("", [source], is_head)
    return SourceCell(attributes[:_MAX_ATTRIBUTES], [content], is_head)
