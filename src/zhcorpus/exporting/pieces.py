"""Cutting an article into pieces for retrieval or training.

The text is first cut into atoms, which are never split: whole paragraphs where they fit, or else lines, table rows and
sentences. Neighbouring atoms are then packed into pieces. All of this works on offsets into the article's text.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from zhcorpus.exporting.sentences import Span, sentences, trimmed
from zhcorpus.wikitext.write import outline

Unit = Literal["article", "section", "paragraph", "sentence"]
_LINE = re.compile(r"[^\n]+")
_FENCE = re.compile(r"[> ]*(?:- |\d+[.)] )?(`{3,})[^`]*")
_TABLE_RULE = re.compile(r"\|(?: --- \|)+")


class Piece(NamedTuple):
    headings: list[str]  # These are the headings above it, the outermost first.
    text: str


@dataclass(slots=True)
class _Atom:
    start: int
    end: int
    headings: list[str]
    is_heading: bool = False
    opens_piece: bool = False
    table_head: str = ""  # For a row of a table, this goes before it if a piece starts with it.


@dataclass(frozen=True)
class Cutter:
    unit: Unit
    max_chars: int | None
    is_markdown: bool

    @property
    def _limit(self) -> int:
        return self.max_chars or sys.maxsize

    def pieces(self, text: str, sections: Sequence[outline.SectionSpan]) -> Iterator[Piece]:
        run: list[_Atom] = []
        for atom in self._atoms(text, sections):
            if run and not self._may_join(run, atom):
                yield _piece(text, run)
                run = []
            run.append(atom)
        if run:
            yield _piece(text, run)

    def _may_join(self, run: list[_Atom], atom: _Atom) -> bool:
        if self.unit == "sentence" or len(run[0].table_head) + atom.end - run[0].start > self._limit:
            return False
        return run[-1].is_heading or not atom.opens_piece  # A heading stays with what follows it.

    def _atoms(self, text: str, sections: Sequence[outline.SectionSpan]) -> Iterator[_Atom]:
        above: list[outline.SectionSpan] = []
        headings_start = None  # If the last atoms were headings, this is where the first of them starts.
        for section in sections:
            above = [outer for outer in above if 0 < outer["level"] < section["level"]] + [section]
            headings = [outer["heading"] for outer in above if outer["heading"]]
            for number, lines in enumerate(self._paragraphs(text, section["start"], section["end"])):
                is_heading = number == 0 and self._starts_with_heading(text, section)
                first = lines[0][0] if headings_start is None else headings_start
                atoms = list(self._atoms_of_paragraph(text, lines, headings, fits=lines[-1][1] - first <= self._limit))
                if atoms:
                    atoms[0].opens_piece |= self.unit == "paragraph" or (self.unit == "section" and number == 0)
                    atoms[-1].is_heading = is_heading
                headings_start = first if is_heading else None
                yield from atoms

    def _starts_with_heading(self, text: str, section: outline.SectionSpan) -> bool:
        if self.is_markdown:  # The lead starts with the title.
            return text.startswith("#", section["start"])
        return bool(section["heading"])

    def _paragraphs(self, text: str, start: int, end: int) -> list[list[Span]]:
        """The lines of each paragraph, list or table. A blank line within fenced code parts nothing."""
        paragraphs: list[list[Span]] = []
        fence, previous_end = "", -2
        for line in _LINE.finditer(text, start, end):
            if not line[0].strip():
                continue
            if line.start() > previous_end + 1 and not fence:
                paragraphs.append([])
            paragraphs[-1].append(trimmed(text, *line.span()))
            previous_end = line.end()
            found = _FENCE.fullmatch(line[0]) if self.is_markdown else None
            if found and not fence:
                fence = found[1]
            elif found and len(found[1]) >= len(fence):
                fence = ""
        return paragraphs

    def _atoms_of_paragraph(self, text: str, lines: list[Span], headings: list[str], fits: bool) -> Iterator[_Atom]:
        is_table = self.is_markdown and len(lines) > 1 and bool(_TABLE_RULE.fullmatch(text, *lines[1]))
        if self.unit == "sentence":
            worded = [lines[0], *lines[2:]] if is_table else lines
            yield from (_Atom(*span, headings) for line in worded for span in sentences(text, line, self._limit))
        elif fits:
            yield _Atom(lines[0][0], lines[-1][1], headings)
        elif is_table:
            yield from self._atoms_of_table(text, lines, headings)
        else:
            for line in lines:
                is_item_that_fits = len(lines) > 1 and line[1] - line[0] <= self._limit
                spans = [line] if is_item_that_fits else sentences(text, line, self._limit)
                yield from (_Atom(*span, headings) for span in spans)

    def _atoms_of_table(self, text: str, lines: list[Span], headings: list[str]) -> Iterator[_Atom]:
        """A row that does not fit under the head is cut as text is, and has no head."""
        head = text[lines[0][0] : lines[1][1]] + "\n"
        rows = lines[2:]
        has_head = bool(rows) and rows[0][1] - lines[0][0] <= self._limit
        if has_head:
            yield _Atom(lines[0][0], rows.pop(0)[1], headings)
        else:
            yield from (_Atom(*span, headings) for line in lines[:2] for span in sentences(text, line, self._limit))
        for row in rows:
            if len(head) + row[1] - row[0] <= self._limit:
                yield _Atom(*row, headings, opens_piece=not has_head, table_head=head)
                has_head = True
            else:
                yield from (_Atom(*span, headings) for span in sentences(text, row, self._limit))
                has_head = False


def _piece(text: str, run: list[_Atom]) -> Piece:
    """Its headings are those of its first words that are no heading."""
    leading = next((atom for atom in run if not atom.is_heading), run[-1])
    return Piece(leading.headings, run[0].table_head + text[run[0].start : run[-1].end])
