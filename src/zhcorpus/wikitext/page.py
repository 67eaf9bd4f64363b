"""What is known about the page being cleaned, and what the stages collect from it."""

import datetime
import re
from dataclasses import dataclass, field
from enum import Enum, auto

from zhcorpus.wikitext import marks

_VERBATIM = re.compile(f"{marks.VERBATIM}(.)", re.S)


class Doubt(Enum):
    """How likely a dropped template is to have shown words of its sentence."""

    CERTAIN = auto()
    HAS_ARGUMENTS = auto()
    BARE = auto()


@dataclass(frozen=True)
class Hole:
    template: str
    doubt: Doubt


@dataclass(slots=True)
class Page:
    title: str = ""
    date: datetime.date | None = None  # of the revision: ages never come from the clock
    categories: list[str] = field(default_factory=list)
    is_disambiguation: bool = False
    groups: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    title_rule: str = ""
    holes: list[Hole] = field(default_factory=list)
    _hole_marks: dict[Hole, str] = field(default_factory=dict)
    _verbatim: dict[str, int] = field(default_factory=dict)

    def hole(self, template: str, doubt: Doubt = Doubt.CERTAIN) -> str:
        hole = Hole(template, doubt)
        if hole not in self._hole_marks:
            self._hole_marks[hole] = marks.indexed(marks.HOLE, len(self.holes))
            self.holes.append(hole)
        return self._hole_marks[hole]

    def keep(self, text: str) -> str:
        """A mark that `restore` turns back into `text`."""
        return marks.indexed(marks.VERBATIM, self._verbatim.setdefault(text, len(self._verbatim)))

    def restore(self, text: str) -> str:
        if marks.VERBATIM not in text:
            return text
        kept = list(self._verbatim)
        return _VERBATIM.sub(lambda mark: kept[marks.index_of(mark[1])], text)
