"""The places at which a line of text can be cut, from the best to the worst."""

import re

Span = tuple[int, int]

_CLOSERS = "”’」』）》)\"'"
# A title, a short aside or a formula is passed over, so that 《为什么？》 ends no sentence. A Latin full stop ends one
# only after a small word and before a capital, which leaves "J. Smith" and "3.5" whole.
_SENTENCE_END = re.compile(
    rf"《[^《》]{{0,80}}》|（[^（）]{{0,80}}）|\$[^$]{{1,200}}\$"
    rf"|(?P<end>[。！？][。！？!?]*[{_CLOSERS}]*|(?<=[^\W\dA-Z_]{{3}})[.!?][{_CLOSERS}]*(?= +[A-ZΑ-ΩА-Я]))"
)
_CLAUSE_END = re.compile(r"(?P<end>[；，：]|[;,] | \| )")
_WORD_END = re.compile(r"(?P<end>[、 ])")


def trimmed(text: str, start: int, end: int) -> Span:
    """Without the white space at its ends. It may come out empty."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def _cut_after(pattern: re.Pattern[str], text: str, span: Span) -> list[Span]:
    start, end = span
    parts = []
    for found in pattern.finditer(text, start, end):
        if found["end"]:
            parts.append(trimmed(text, start, found.end()))
            start = found.end()
    parts.append(trimmed(text, start, end))
    return [part for part in parts if part[0] < part[1]]


def sentences(text: str, line: Span, limit: int) -> list[Span]:
    """The sentences of a line. One of more than `limit` characters is cut as well as it can be."""
    return [part for span in _cut_after(_SENTENCE_END, text, line) for part in _within(text, span, limit)]


def _within(text: str, span: Span, limit: int) -> list[Span]:
    """The fewest parts that fit, cut at clauses if that will do, or else at words, or else anywhere."""
    parts = [span]
    for pattern in _CLAUSE_END, _WORD_END:
        parts = [cut for part in parts for cut in (_cut_after(pattern, text, part) if _size(part) > limit else [part])]
    joined: list[Span] = []
    for start, end in parts:
        if joined and end - joined[-1][0] <= limit:
            joined[-1] = joined[-1][0], end
        else:
            joined += [trimmed(text, at, min(at + limit, end)) for at in range(start, end, limit)]
    return [part for part in joined if _size(part)]


def _size(span: Span) -> int:
    return span[1] - span[0]
