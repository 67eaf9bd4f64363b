"""A page's fate as one HTML page: the wikitext beside our text, a section at a time, with the losses marked."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from zhcorpus.io.printable import printable
from zhcorpus.release.report.templates import render
from zhcorpus.show.drops import Drop, by_reason
from zhcorpus.show.fate import Fate
from zhcorpus.show.places import PagePlaces, Place


class Piece(NamedTuple):
    wikitext: str
    drop: Drop | None


@dataclass
class SectionPair:
    """One section of the wikitext, and what became of it."""

    pieces: list[Piece] = field(default_factory=list)
    texts: list[tuple[str, str]] = field(default_factory=list)  # Each is the line of a heading, and what follows it.
    drops: list[Drop] = field(default_factory=list)


def html_of(fate: Fate) -> str:
    pairs, unplaced = section_pairs(fate)
    return printable(render("show.html", fate=fate, pairs=pairs, unplaced=unplaced, by_reason=by_reason))


def section_pairs(fate: Fate) -> tuple[list[SectionPair], list[Drop]]:
    """Return the sections, and the drops whose place in the wikitext was not found."""
    wikitext = fate.wikitext or ""
    with_heading = [section for section in fate.sections if section["level"]]
    kept = [(section["heading"], fate.text[section["start"] : section["end"]]) for section in with_heading]
    places = PagePlaces(wikitext, kept)
    starts = [0, *(heading.start for heading in places.headings)]
    pairs = [SectionPair() for _ in starts]

    ends = [*(section["start"] for section in with_heading), len(fate.text)]
    if lead := fate.text[: ends[0]].strip():
        pairs[0].texts.append(("", lead))
    number = 0
    for heading, (start, end) in zip(places.kept, pairwise(ends), strict=True):
        number = bisect_right(starts, heading.start) - 1 if heading else number
        first_line, _, rest = fate.text[start:end].partition("\n")
        pairs[number].texts.append((first_line, rest.strip("\n")))

    of_drops = places.of_drops(fate.drops)
    for drop, found in of_drops.items():
        if found:
            pairs[bisect_right(starts, found[0][0]) - 1].drops.append(drop)
    marked = [(place, drop) for drop, found in of_drops.items() for place in found]
    marked.sort(key=lambda one: (one[0][0], -one[0][1]))
    for pair, section in zip(pairs, pairwise([*starts, len(wikitext)]), strict=True):
        pair.pieces = _pieces(wikitext, section, marked)
    unplaced = [drop for drop, found in of_drops.items() if not found]
    return [pair for pair in pairs if pair.pieces or pair.texts], unplaced


def _pieces(wikitext: str, section: Place, marked: list[tuple[Place, Drop]]) -> list[Piece]:
    """Cut a section at its marks. Of a note inside an infobox, only the infobox is marked."""
    done, last = section
    last = done + len(wikitext[done:last].rstrip())
    pieces = []
    for (start, end), drop in marked:
        start, end = max(start, done), min(end, last)
        if start < end:
            pieces += [Piece(wikitext[done:start], None), Piece(wikitext[start:end], drop)]
            done = end
    pieces.append(Piece(wikitext[done:last], None))
    return [piece for piece in pieces if piece.wikitext]
