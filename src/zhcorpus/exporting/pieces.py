"""Cutting an article into pieces for retrieval or training.

The text is first cut into atoms that fit: whole paragraphs, or else lines, table rows and sentences. Neighbouring atoms
are then packed into runs, and short runs are joined to their neighbours. All of this works on offsets into the text.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from zhcorpus.exporting.bounds import WIDEST_CHARACTER, Bound
from zhcorpus.exporting.sentences import Span, continues_sentence, most_that_fit, sentences, trimmed
from zhcorpus.wikitext.write.inline import at_line_start, line_as_markdown
from zhcorpus.wikitext.write.outline import SectionSpan

Unit = Literal["article", "section", "paragraph", "sentence"]
_LINE = re.compile(r"[^\n]+")
_FENCE = re.compile(r"[> ]*(?:- |\d+[.)] )?(`{3,})[^`]*")
_TABLE_RULE = re.compile(r"\|(?: --- \|)+")
_BLANK_LINE = "\n\n"
_SHARE_FOR_HEADINGS = 0.75  # A line of headings is cut short at this share of the bound, to leave room for text.


class Piece(NamedTuple):
    headings: list[str]  # These are the headings above it, the outermost first.
    anchor: str  # This is the anchor of the innermost of them that has one.
    text: str


@dataclass(frozen=True)
class Cutter:
    unit: Unit
    bound: Bound
    is_markdown: bool
    with_headings: bool = False
    join_under: int = 0

    def pieces(self, text: str, sections: Sequence[SectionSpan], title: str = "") -> list[Piece]:
        return _CuttingOfArticle(self, text, title).pieces(sections)


class _Place(NamedTuple):
    """What the atoms of one section share."""

    headings: list[str]
    anchor: str
    prefix: str  # With --with-headings, this goes before a piece that starts here.
    prefix_is_whole: bool


@dataclass(slots=True)
class _Atom:
    start: int
    end: int
    place: _Place
    is_heading: bool = False
    opens_unit: bool = False
    is_prose: bool = False  # It is a paragraph of one line, which can be cut further at its sentences.
    table_head: str = ""  # For a row of a table, this goes before it if a piece starts with it.


_Run = list[_Atom]


def _leading(run: _Run) -> _Atom:
    """Return the first atom that is no heading. The run has that atom's headings."""
    for atom in run:
        if not atom.is_heading:
            return atom
    return run[-1]


@dataclass(frozen=True)
class _CuttingOfArticle:
    cutter: Cutter
    text: str
    title: str

    def pieces(self, sections: Sequence[SectionSpan]) -> list[Piece]:
        runs = [run for unit in self._units(list(self._atoms(sections))) for run in self._packed(unit)]
        if self.cutter.join_under:
            runs = self._without_short_runs(runs)
        places = (_leading(run).place for run in runs)
        return [
            Piece(place.headings, place.anchor, self._written(run)) for run, place in zip(runs, places, strict=True)
        ]

    def _written(self, run: _Run) -> str:
        return _leading(run).place.prefix + self._own_text(run)

    def _own_text(self, run: _Run) -> str:
        """Return the text after the prefix. Headings at its start are left out if the prefix has them."""
        leading = _leading(run)
        first = leading if leading.place.prefix_is_whole else run[0]
        return first.table_head + self.text[first.start : run[-1].end]

    def _fits(self, run: _Run) -> bool:
        return not self.cutter.bound.is_set or self.cutter.bound.allows(self._written(run))

    # Atoms

    def _atoms(self, sections: Sequence[SectionSpan]) -> Iterator[_Atom]:
        above: list[SectionSpan] = []
        headings: _Run = []  # These are the last atoms, if they were headings.
        for section in sections:
            above = [outer for outer in above if 0 < outer["level"] < section["level"]] + [section]
            place = self._place(above)
            for number, lines in enumerate(self._paragraphs(section["start"], section["end"])):
                atoms = list(self._atoms_of_paragraph(lines, place, headings))
                opens_section = number == 0 and self.cutter.unit == "section"
                atoms[0].opens_unit = opens_section or self.cutter.unit in ("paragraph", "sentence")
                if number == 0 and self._starts_with_heading(section):
                    for atom in atoms:
                        atom.is_heading = True
                    headings += atoms
                else:
                    headings = []
                yield from atoms

    def _place(self, above: Sequence[SectionSpan]) -> _Place:
        headings = [section["heading"] for section in above if section["heading"]]
        anchor = next(filter(None, (section.get("anchor") for section in reversed(above))), "")
        if not self.cutter.with_headings:
            return _Place(headings, anchor, "", False)
        line = " > ".join([self.title, *headings])
        if self.cutter.is_markdown:
            line = at_line_start(line_as_markdown([line], line))
        kept = line
        while kept and not self._leaves_room(kept + _BLANK_LINE):
            kept = kept[: len(kept) * 7 // 8].rstrip(" >\\")
        return _Place(headings, anchor, kept and kept + _BLANK_LINE, kept == line)

    def _leaves_room(self, prefix: str) -> bool:
        bound = self.cutter.bound
        return bound.allows(prefix, _SHARE_FOR_HEADINGS) and bound.allows(prefix + WIDEST_CHARACTER)

    def _starts_with_heading(self, section: SectionSpan) -> bool:
        if self.cutter.is_markdown:  # The lead starts with the title.
            return self.text.startswith("#", section["start"])
        return bool(section["heading"])

    def _paragraphs(self, start: int, end: int) -> list[list[Span]]:
        """List the lines of each paragraph, list or table. A blank line within fenced code parts nothing."""
        paragraphs: list[list[Span]] = []
        fence, previous_end = "", -2
        for line in _LINE.finditer(self.text, start, end):
            if not line[0].strip():
                continue
            if line.start() > previous_end + 1 and not fence:
                paragraphs.append([])
            paragraphs[-1].append(trimmed(self.text, *line.span()))
            previous_end = line.end()
            found = _FENCE.fullmatch(line[0]) if self.cutter.is_markdown else None
            if found and not fence:
                fence = found[1]
            elif found and len(found[1]) >= len(fence):
                fence = ""
        return paragraphs

    def _atoms_of_paragraph(self, lines: list[Span], place: _Place, headings: _Run) -> Iterator[_Atom]:
        """Cut a paragraph, unless it fits together with the `headings` right before it."""
        is_table = self.cutter.is_markdown and len(lines) > 1 and bool(_TABLE_RULE.fullmatch(self.text, *lines[1]))
        whole = _Atom(lines[0][0], lines[-1][1], place, is_prose=len(lines) == 1)
        if self.cutter.unit == "sentence":
            for line in [lines[0], *lines[2:]] if is_table else lines:
                yield from self._sentences(line, place)
        elif self._fits([whole]) and (not headings or self._fits([*headings, whole])):
            yield whole
        elif is_table:
            yield from self._atoms_of_table(lines, place)
        else:
            for line in lines:
                item = _Atom(*line, place)
                yield from [item] if len(lines) > 1 and self._fits([item]) else self._sentences(line, place)

    def _atoms_of_table(self, lines: list[Span], place: _Place) -> Iterator[_Atom]:
        """Cut a table at its rows. A row that does not fit under the head is cut as text is, and has no head."""
        head = self.text[lines[0][0] : lines[1][1]] + "\n"
        rows = lines[2:]
        has_head = bool(rows) and self._fits([_Atom(lines[0][0], rows[0][1], place)])
        if has_head:
            yield _Atom(lines[0][0], rows.pop(0)[1], place)
        else:
            yield from (atom for line in lines[:2] for atom in self._sentences(line, place))
        for row in rows:
            atom = _Atom(*row, place, opens_unit=not has_head, table_head=head)
            has_head = self._fits([atom])
            yield from [atom] if has_head else self._sentences(row, place)

    def _sentences(self, line: Span, place: _Place) -> Iterator[_Atom]:
        bound = self.cutter.bound

        def fits(start: int, end: int) -> bool:
            return not bound.is_set or bound.allows(place.prefix + self.text[start:end])

        opens_unit = self.cutter.unit == "sentence"
        return (_Atom(*span, place, opens_unit=opens_unit) for span in sentences(self.text, line, fits))

    # Runs

    def _units(self, atoms: _Run) -> Iterator[_Run]:
        starts = [at for at in range(1, len(atoms)) if atoms[at].opens_unit and self._may_part(atoms, at)]
        return (atoms[start:end] for start, end in pairwise([0, *starts, len(atoms)]) if start < end)

    def _may_part(self, atoms: _Run, at: int) -> bool:
        """Whether a piece may start with this atom. It does not after a heading, nor with a comma after a formula."""
        headings_stand_alone = self.cutter.unit == "sentence" and not self.cutter.with_headings
        if atoms[at - 1].is_heading and not headings_stand_alone:
            return False
        return not continues_sentence(self.text, atoms[at].start)

    def _packed(self, unit: _Run) -> Iterator[_Run]:
        start = 0
        while start < len(unit):
            end = self._end_of_run(unit, start) if self.cutter.bound.is_set else len(unit)
            yield unit[start:end]
            start = end

    def _end_of_run(self, unit: _Run, start: int) -> int:
        """Go as far as fits, and then back to the last place at which a piece may start, if there is one."""
        furthest = start + most_that_fit(len(unit) - start, lambda count: self._fits(unit[start : start + count]))
        good_ends = (end for end in range(furthest, start, -1) if end == len(unit) or self._may_part(unit, end))
        return next((end for end in good_ends if end == furthest or self._fits(unit[start:end])), furthest)

    def _without_short_runs(self, runs: list[_Run]) -> list[_Run]:
        """Mend each short run with a neighbour, and first with one of its own section."""
        at = 0
        while at < len(runs):
            pairs = [at - 1, at] if at and runs[at - 1][-1].place is _leading(runs[at]).place else [at, at - 1]
            for first in pairs if self._is_short(runs[at]) else ():
                if 0 <= first < len(runs) - 1 and (mended := self._mended(runs[first], runs[first + 1])):
                    runs[first : first + 2], at = mended, first
                    break
            else:
                at += 1
        return runs

    def _is_short(self, run: _Run) -> bool:
        return len(self._own_text(run)) < self.cutter.join_under

    def _mended(self, before: _Run, after: _Run) -> list[_Run]:
        """Join two runs. If that does not fit, move the cut between them as little as will leave neither short."""
        if self._fits(before + after):
            return [before + after]
        atoms = [part for atom in before + after for part in self._finest(atom)]
        cuts = sorted(range(1, len(atoms)), key=lambda at: abs(atoms[at].start - after[0].start))
        for at in cuts:
            halves = [atoms[:at], atoms[at:]]
            if self._may_part(atoms, at) and not any(map(self._is_short, halves)) and all(map(self._fits, halves)):
                return halves
        return []

    def _finest(self, atom: _Atom) -> _Run:
        if atom.is_prose and not atom.is_heading:
            return list(self._sentences((atom.start, atom.end), atom.place))
        return [atom]
