"""Dropping the clauses that hold an unknown value, and whatever would be broken or false without them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from zhcorpus.wikitext.document import Text, Unknown, first_unknown, plain
from zhcorpus.wikitext.losses import Losses, Reason
from zhcorpus.wikitext.prune import grammar

_CHINESE_PUNCTUATION = re.compile(r"([（(《“「『）)》”」』，；。！？]|(?<=[^\0-~])[,;] ?)")
# We know no other language's grammar, so there the whole sentence is one clause.
_OTHER_PUNCTUATION = re.compile(r"([(“«)”»]|[.!?](?: |$))")
_HAN = re.compile("[\u3400-\u9fff]")
_CLOSERS = dict(zip("（(《“「『«", ("）)", "）)", "》", "”", "」", "』", "»"), strict=True))
_ASIDES = ("（", "(")
_PAUSES = ("，", "；", ",", ";")
_STOPS = ("。", "！", "？", ".", "!", "?")
_ASIDE = re.compile(r"[（(][^（()）]*[）)]|[《》“”「」]")
_HAS_VERB = re.compile("[是为為有于於在很了较較]")
_MAX_NESTING = 8


@dataclass(slots=True)
class _Clause:
    text: Text
    end: str  # This is the punctuation after it.

    @property
    def words(self) -> str:
        return plain(self.text)


@dataclass(slots=True)
class _Bracket:
    """An open bracket or quotation mark. The line itself is one with no opener."""

    opener: str
    clauses: list[_Clause] = field(default_factory=list)
    pieces: Text = field(default_factory=list)

    def end_clause(self, punctuation: str) -> None:
        self.clauses.append(_Clause(self.pieces, punctuation))
        self.pieces = []


@dataclass
class ClauseDropper:
    losses: Losses
    topic: str  # This is what the article is about.

    def without_holes(self, line: Text) -> Text:
        kept: list[_Clause] = []
        lost: _Clause | None = None  # The next sentence may be about what this clause named.
        for sentence in _sentences(self._clauses(line)):
            if lost and self._carries_on(sentence, lost):
                self._count(lost, sentence)
                continue
            lost = None
            broken = [clause for clause in sentence if first_unknown(clause.text)]
            if not broken:
                kept += sentence
                continue
            mended = self._mended(sentence)
            self._count(broken[0], sentence, mended)
            kept += mended
            if grammar.same_subject(broken[0].words, self.topic) is None:
                lost = broken[0]
        return _joined(kept)

    def _clauses(self, line: Text) -> list[_Clause]:
        """The clauses of the line itself. What is in brackets is already mended."""
        punctuation = _CHINESE_PUNCTUATION if _HAN.search(plain(line) + self.topic) else _OTHER_PUNCTUATION
        brackets = [_Bracket("")]
        for part in line:
            if not isinstance(part, str):
                brackets[-1].pieces.append(part)
                continue
            for number, token in enumerate(punctuation.split(part)):
                inner = brackets[-1]
                if number % 2 == 0:
                    inner.pieces.append(token)
                elif token in _CLOSERS and len(brackets) < _MAX_NESTING:
                    brackets.append(_Bracket(token))
                elif token in _CLOSERS.get(inner.opener, ""):
                    brackets.pop()
                    brackets[-1].pieces += self._closed(inner, token)
                elif token.startswith(_PAUSES + _STOPS):
                    inner.end_clause(token)
                else:
                    inner.pieces.append(token)
        while len(brackets) > 1:
            unclosed = brackets.pop()
            brackets[-1].pieces += self._closed(unclosed, "")
        brackets[0].end_clause("")
        return brackets[0].clauses

    def _closed(self, bracket: _Bracket, closer: str) -> Text:
        """An aside loses its broken clauses. A title or a quotation with a hole is unknown as a whole."""
        bracket.end_clause("")
        broken = [clause for clause in bracket.clauses if first_unknown(clause.text)]
        if not broken or bracket.opener not in _ASIDES:
            return [bracket.opener, *_joined(bracket.clauses), closer]
        kept = []
        follows_a_loss = False
        for clause in bracket.clauses:
            follows_a_loss = bool(first_unknown(clause.text)) or (follows_a_loss and grammar.leans_back(clause.words))
            if not follows_a_loss and clause.words:
                kept.append(clause)
        self._count(broken[0], bracket.clauses, kept)
        if not kept:
            return []
        if kept[-1].end.startswith(_PAUSES):
            kept[-1].end = ""
        return [bracket.opener, *_joined(kept), closer]

    def _mended(self, sentence: list[_Clause]) -> list[_Clause]:
        """After a lost clause, the sentence goes on only if it plainly stands alone with the same subject."""
        kept: list[_Clause] = []
        subject: str | None = None  # After a lost clause, this holds the subject that went with it, if any did.
        for clause in sentence:
            words = clause.words
            if first_unknown(clause.text):
                named = grammar.same_subject(words, self.topic)
                if named is None:
                    break
                subject = subject or named
            elif subject is None:
                kept.append(clause)
            elif grammar.leans_back(words) or (subject and not grammar.lacks_subject(words)):
                break
            else:
                kept.append(_Clause([subject, *clause.text], clause.end))
                subject = None

        while kept and (grammar.is_dependent(kept[-1].words) or self._is_bare_subject(kept, sentence)):
            kept.pop()
        if kept:
            kept[-1] = _Clause(kept[-1].text, sentence[-1].end)
        return kept

    def _is_bare_subject(self, kept: list[_Clause], sentence: list[_Clause]) -> bool:
        """Whether only 雾溪乡 is left of 雾溪乡，是…"""
        if len(kept) > 1 or kept[0] is not sentence[0]:
            return False
        words = _ASIDE.sub("", kept[0].words).strip()
        if words == self.topic:
            return True
        was_a_definition = sentence[1].words.startswith(("是", "为", "為", "位于", "位於"))
        return was_a_definition and len(words) < 12 and not _HAS_VERB.search(words)

    def _carries_on(self, sentence: list[_Clause], lost: _Clause) -> bool:
        """Whether the sentence may be about someone whom only the lost clause named."""
        start = sentence[0].words
        if self.topic and self.topic in start:
            return False
        if grammar.refers_back(start):
            return True
        has_no_subject = grammar.starts_with_time(start) or grammar.lacks_subject(start)
        return has_no_subject and grammar.names_another_subject(lost.words)

    def _count(self, cause: _Clause, before: list[_Clause], after: list[_Clause] | None = None) -> None:
        hole = first_unknown(cause.text)
        assert isinstance(hole, Unknown)
        words = plain(_joined(before))[len(plain(_joined(after or []))) :]
        self.losses.add(Reason.UNKNOWN_TEMPLATE, hole.template, words)


def _sentences(clauses: list[_Clause]) -> Iterator[list[_Clause]]:
    start = 0
    for number, clause in enumerate(clauses, 1):
        if not clause.end.startswith(_PAUSES):
            yield clauses[start:number]
            start = number


def _joined(clauses: list[_Clause]) -> Text:
    return [part for clause in clauses for part in (*clause.text, clause.end)]
