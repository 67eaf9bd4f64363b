"""What is known about the page being cleaned, and what the stages collect from it."""

import datetime
import re
from dataclasses import dataclass, field

from zhcorpus.script.markup import RuleChange
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Evidence, Unknown

_VERBATIM = re.compile(f"{marks.VERBATIM}(.)", re.S)


@dataclass(slots=True)
class Page:
    title: str = ""
    date: datetime.date | None = None  # of the revision: ages never come from the clock
    categories: list[str] = field(default_factory=list)
    is_disambiguation: bool = False
    groups: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    title_rule: str = ""
    title_in_text: str = ""
    holes: list[Unknown] = field(default_factory=list)
    changes: list[RuleChange] = field(default_factory=list)
    new_targets: dict[str, str | None] = field(default_factory=dict)  # These have no mark in the text yet.
    verbatim: list[str] = field(default_factory=list)
    _hole_marks: dict[Unknown, str] = field(default_factory=dict)

    def hole(self, template: str, evidence: Evidence = Evidence.SHOWS_WORDS) -> str:
        hole = Unknown(template, evidence)
        if hole not in self._hole_marks:
            self._hole_marks[hole] = marks.indexed(marks.HOLE, len(self.holes))
            self.holes.append(hole)
        return self._hole_marks[hole]

    def keep(self, text: str) -> str:
        """A mark that `restore` turns back into `text`."""
        self.verbatim.append(text)
        return marks.indexed(marks.VERBATIM, len(self.verbatim) - 1)

    def restore(self, text: str) -> str:
        if marks.VERBATIM not in text:
            return text
        return _VERBATIM.sub(lambda mark: self.verbatim[marks.index_of(mark[1])], text)
