"""Mending a line in which a template's text is not known: the smallest piece that would be left broken goes."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.page import Doubt, Hole

_WORDS = table("vocabulary")["grammar"]
_LEADS_ON = tuple(_WORDS["leads_on"].split())
_NEEDS_SUBJECT = tuple(_WORDS["needs_subject"].split())
_DEPENDENT = re.compile(
    f"(?:{'|'.join(_WORDS['opens_dependent'].split())}).*|[^是为為]*[0-9][年月日][时時底初末]?|.*[时時后後]"
)

_LIST_ITEM = re.compile(f"、{marks.HOLE}.(?=[、和与與及等，。；）]|$)|{marks.HOLE}.、", re.S)
_PUNCTUATION = re.compile(r"([（(《“「『）)》”」』，；。！？]|[,;] )")
_CLOSERS = dict(zip("（(《“「『", ("）)", "）)", "》", "”", "」", "』"), strict=True))
_SENTENCE_ENDS = ("。", "！", "？", "")
_MAX_NESTING = 8


@dataclass
class Losses:
    """By template name: how often it was dropped from prose, and the characters that went with it."""

    uses: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    characters: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))


@dataclass
class _Bracket:
    opener: str
    clauses: list[tuple[str, str]] = field(default_factory=list)  # each with the punctuation after it
    pieces: list[str] = field(default_factory=list)  # of the clause being read

    def end_clause(self, punctuation: str) -> None:
        self.clauses.append(("".join(self.pieces), punctuation))
        self.pieces = []


class Mender:
    def __init__(self, holes: list[Hole], subject: str) -> None:
        """`subject` is the article's name: a sentence that opens with it keeps it."""
        self._holes, self._subject = holes, subject
        self.losses = Losses()

    def mend(self, line: str) -> str:
        line = _LIST_ITEM.sub("", marks.A_HOLE.sub(self._keep_if_broken, line))
        if marks.HOLE not in line:
            return line
        brackets = [_Bracket("")]
        for i, token in enumerate(_PUNCTUATION.split(line)):
            inner = brackets[-1]
            if i % 2 == 0:
                inner.pieces.append(token)
            elif token in _CLOSERS and len(brackets) < _MAX_NESTING:
                brackets.append(_Bracket(token))
            elif token in _CLOSERS.get(inner.opener, ""):
                brackets.pop()
                brackets[-1].pieces.append(self._close(inner, token))
            elif token[0] in "，；。！？,;":
                inner.end_clause(token)
            else:
                inner.pieces.append(token)
        while len(brackets) > 1:
            unclosed = brackets.pop()
            brackets[-1].pieces.append(self._close(unclosed, ""))
        return self._whole_clauses(brackets[0])

    def _keep_if_broken(self, mark: re.Match[str]) -> str:
        """An unknown template may be a mere tag or icon. Its neighbours tell whether words are missing."""
        hole = self._holes[marks.index_of(mark[1])]
        self.losses.uses[hole.template] += 1
        before = marks.A_HOLE.sub("", mark.string[max(mark.start() - 12, 0) : mark.start()]).rstrip()
        after = marks.A_HOLE.sub("", mark.string[mark.end() : mark.end() + 12]).lstrip()
        if hole.doubt is Doubt.CERTAIN or before.endswith(_LEADS_ON) or after.startswith(_NEEDS_SUBJECT):
            broken = True
        elif before[-1:] in "。！？；":
            broken = False
        elif after[:1] in "，。；！？：（）(),.;":
            broken = hole.doubt is Doubt.HAS_ARGUMENTS and before[-1] not in "）》”」』)"
        else:
            broken = True
        return mark[0] if broken else ""

    def _close(self, bracket: _Bracket, closer: str) -> str:
        """An aside that is left empty goes. A title or quotation that is left empty breaks the clause around it."""
        kept = self._whole_clauses(bracket)
        hole = next(filter(None, (marks.A_HOLE.search(clause) for clause, _ in bracket.clauses)), None)
        if kept or not hole:
            return bracket.opener + kept + closer
        return "" if bracket.opener in "（(" else hole[0]

    def _whole_clauses(self, bracket: _Bracket) -> str:
        bracket.end_clause("")
        kept: list[tuple[str, str]] = []
        orphan = ""  # the subject of a dropped clause, which the rest of its sentence may need
        for clause, punctuation in bracket.clauses:
            hole = marks.A_HOLE.search(clause)
            if not hole:
                kept.append(((orphan if clause.startswith(_NEEDS_SUBJECT) else "") + clause, punctuation))
                orphan = ""
                continue
            if clause.startswith(self._subject) and (not kept or kept[-1][1] in _SENTENCE_ENDS):
                orphan = self._subject or orphan
            lost = len(marks.A_HOLE.sub("", clause))
            if punctuation in _SENTENCE_ENDS:
                orphan = ""
                # What only led up to the lost clause goes with it, and the clause before that ends the sentence.
                while kept and kept[-1][1] == "，" and not bracket.opener and _DEPENDENT.fullmatch(kept[-1][0]):
                    lost += len(kept.pop()[0])
                if kept and kept[-1][1] not in _SENTENCE_ENDS:
                    kept[-1] = kept[-1][0], punctuation
            self.losses.characters[self._holes[marks.index_of(hole[1])].template] += lost
        return "".join(clause + punctuation for clause, punctuation in kept)
