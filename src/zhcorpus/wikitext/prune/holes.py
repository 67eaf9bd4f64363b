"""Mending text in which a template's words are not known: the smallest piece that would be left broken goes."""

import re
from dataclasses import dataclass, field

from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.document import Document, Evidence, Text, Unknown, plain
from zhcorpus.wikitext.losses import Losses
from zhcorpus.wikitext.parse.lines import tidy_lines

_WORDS = table("vocabulary")["grammar"]
_LEADS_ON = tuple(_WORDS["leads_on"].split())
_NEEDS_SUBJECT = tuple(_WORDS["needs_subject"].split())
_DEPENDENT = re.compile(
    f"(?:{'|'.join(_WORDS['opens_dependent'].split())}).*|[^是为為]*[0-9][年月日][时時底初末]?|.*[时時后後]"
)
_PUNCTUATION = re.compile(r"([（(《“「『）)》”」』，；。！？]|[,;] )")
_CLOSERS = dict(zip("（(《“「『", ("）)", "）)", "》", "”", "」", "』"), strict=True))
_SENTENCE_ENDS = ("。", "！", "？", "")
_MAX_NESTING = 8


def mend_holes(document: Document) -> None:
    if not document.has_unknowns:
        return
    mender = _Mender(document.losses, document.title.partition(" (")[0])
    for text in document.texts():
        if _first_unknown(text):
            mended = "\x0e".join(plain(mender.mend(line)) for line in _lines(text))
            text[:] = [tidy_lines("*" + mended)[0][3:].replace("\x0e", "\n")]


def _lines(text: Text) -> list[Text]:
    lines: list[Text] = [[]]
    for part in text:
        if isinstance(part, str):
            first, *others = part.split("\n")
            lines[-1].append(first)
            lines += [[other] for other in others]
        else:
            lines[-1].append(part)
    return lines


def _first_unknown(text: Text) -> Unknown | None:
    return next((part for part in text if isinstance(part, Unknown)), None)


@dataclass
class _Bracket:
    opener: str
    clauses: list[tuple[Text, str]] = field(default_factory=list)  # Each comes with the punctuation after it.
    pieces: Text = field(default_factory=list)

    def end_clause(self, punctuation: str) -> None:
        self.clauses.append((self.pieces, punctuation))
        self.pieces = []


@dataclass
class _Mender:
    losses: Losses
    subject: str

    def mend(self, line: Text) -> Text:
        line = [part for i, part in enumerate(line) if not isinstance(part, Unknown) or self._is_broken(line, i, part)]
        line = _without_list_items(line)
        if not _first_unknown(line):
            return line
        brackets = [_Bracket("")]
        for part in line:
            if not isinstance(part, str):
                brackets[-1].pieces.append(part)
                continue
            for i, token in enumerate(_PUNCTUATION.split(part)):
                inner = brackets[-1]
                if i % 2 == 0:
                    inner.pieces.append(token)
                elif token in _CLOSERS and len(brackets) < _MAX_NESTING:
                    brackets.append(_Bracket(token))
                elif token in _CLOSERS.get(inner.opener, ""):
                    brackets.pop()
                    brackets[-1].pieces += self._close(inner, token)
                elif token[0] in "，；。！？,;":
                    inner.end_clause(token)
                else:
                    inner.pieces.append(token)
        while len(brackets) > 1:
            unclosed = brackets.pop()
            brackets[-1].pieces += self._close(unclosed, "")
        return self._whole_clauses(brackets[0])

    def _is_broken(self, line: Text, at: int, hole: Unknown) -> bool:
        """An unknown template may be a mere tag or icon. Its neighbours tell whether words are missing."""
        self.losses.uses[hole.template] = self.losses.uses.get(hole.template, 0) + 1
        before = plain(line[max(at - 6, 0) : at])[-12:].rstrip()
        after = plain(line[at + 1 : at + 7])[:12].lstrip()
        if hole.evidence is Evidence.SHOWS_WORDS or before.endswith(_LEADS_ON) or after.startswith(_NEEDS_SUBJECT):
            return True
        if before[-1:] in "。！？；":
            return False
        if after[:1] in "，。；！？：（）(),.;":
            return hole.evidence is Evidence.HAS_ARGUMENTS and before[-1] not in "）》”」』)"
        return True

    def _close(self, bracket: _Bracket, closer: str) -> Text:
        """An aside that is left empty goes. A title or quotation that is left empty breaks the clause around it."""
        kept = self._whole_clauses(bracket)
        hole = _first_unknown([part for clause, _ in bracket.clauses for part in clause])
        if plain(kept) or not hole:
            return [bracket.opener, *kept, closer]
        if bracket.opener in "（(":
            return []
        return [hole]

    def _whole_clauses(self, bracket: _Bracket) -> Text:
        bracket.end_clause("")
        kept: list[tuple[str, str]] = []
        orphan = ""  # This is the subject of a dropped clause, which the rest of its sentence may need.
        for text, punctuation in bracket.clauses:
            hole, clause = _first_unknown(text), plain(text)
            if not hole:
                kept.append(((orphan if clause.startswith(_NEEDS_SUBJECT) else "") + clause, punctuation))
                orphan = ""
                continue
            if clause.startswith(self.subject) and (not kept or kept[-1][1] in _SENTENCE_ENDS):
                orphan = self.subject or orphan
            lost = len(clause)
            if punctuation in _SENTENCE_ENDS:
                orphan = ""
                while kept and kept[-1][1] == "，" and not bracket.opener and _DEPENDENT.fullmatch(kept[-1][0]):
                    lost += len(kept.pop()[0])
                if kept and kept[-1][1] not in _SENTENCE_ENDS:
                    kept[-1] = kept[-1][0], punctuation
            self.losses.characters[hole.template] = self.losses.characters.get(hole.template, 0) + lost
        return ["".join(clause + punctuation for clause, punctuation in kept)]


def _without_list_items(line: Text) -> Text:
    """An unknown item of a list such as 甲、乙、丙 goes alone."""
    line = ["", *line, ""]
    for at in range(1, len(line) - 1):
        before, after = line[at - 1], line[at + 1]
        if not isinstance(line[at], Unknown) or not isinstance(after, str):
            continue
        if isinstance(before, str) and before.endswith("、") and after[:1] in "、和与與及等，。；）":
            line[at - 1 : at + 1] = before[:-1], ""
        elif after.startswith("、"):
            line[at : at + 2] = "", after[1:]
    return line
