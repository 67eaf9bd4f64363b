"""The places at which a line of text can be cut, from the best to the worst."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from zhcorpus.errors import ZhcorpusError

Span = tuple[int, int]
Fits = Callable[[int, int], bool]  # It tells whether the text from a start to an end is within the bound.

_CLOSERS = "”’」』）》)\"'"
_FORMULA = r"\$\$[^$]+\$\$|\$(?!\d[^$]*\$\d)(?:[^$\\]|\\.)+\$"  # In "$5 or $6" there is none.
_CODE = r"(?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`)"
_POWER = r"[eE][-−+]?\d+|(?:×10)?(?:\^\(?[-−]?\d+\)?|[⁻⁰¹²³⁴-⁹]+)"
_NUMBER = rf"[-−+]?\d+(?:[.,:/．，：]\d+| \d{{3}}(?!\d))*(?:{_POWER})?[%％‰万萬亿億]*"
_NUMBER_IN_WORDS = "[〇零一二两兩三四五六七八九十百千万萬亿億点點]+"
_ESCAPED = r"\\[$`\\]"
_UNBROKEN = f"{_ESCAPED}|{_FORMULA}|{_CODE}|{_NUMBER}"

# The text is cut after each match of the group `end`. What the other alternatives match is passed over, so that
# 《为什么？》 ends no sentence. A Latin full stop ends one only after a small word and before a capital, which leaves
# "J. Smith" and "3.5" whole.
_SENTENCE_END = re.compile(
    rf"《[^《》]{{0,80}}》|（[^（）]{{0,80}}）|{_ESCAPED}|{_FORMULA}|{_CODE}"
    rf"|(?P<end>[。！？][。！？!?]*[{_CLOSERS}]*|[.!?](?<=[^\W\dA-Z_]{{3}}.)[{_CLOSERS}]*(?= +[A-ZΑ-ΩА-Я]))"
)
_CUTS_IN_A_SENTENCE = [
    re.compile(rf"{_UNBROKEN}|(?P<end>[；，：]|[;,] | \| )"),  # a clause or a cell
    re.compile(rf"{_UNBROKEN}|(?P<end>[、 ])"),  # a word
    re.compile(rf"(?P<end>{_UNBROKEN}|{_NUMBER_IN_WORDS}|[A-Za-z]+|.)"),
]
_CUTS_IN_WHAT_IS_UNBROKEN = [re.compile("(?P<end> )"), re.compile("(?P<end>.)")]
_CONTINUATION = re.compile(r"\s*[，,、；;：。！？”」』）》]")


def trimmed(text: str, start: int, end: int) -> Span:
    """Return the span without the white space at its ends. It may come out empty."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def continues_sentence(text: str, start: int) -> bool:
    """Whether a comma, a stop or a closing mark comes next, as after 他问“去吗？”."""
    return bool(_CONTINUATION.match(text, start))


def most_that_fit(count: int, fits: Callable[[int], bool]) -> int:
    """Find how many of `count` things fit together, given that one does. Counting tokens is slow, so we ask seldom."""
    known = 1
    while known < count and fits(doubled := min(2 * known, count)):
        known = doubled
    return known + bisect_left(range(known + 1, min(2 * known, count)), True, key=lambda number: not fits(number))


def sentences(text: str, line: Span, fits: Fits) -> Iterator[Span]:
    """Yield the sentences of a line. One that does not fit is cut into the fewest parts that do."""
    for sentence in _cut_after(_SENTENCE_END, text, line):
        if fits(*sentence):
            yield sentence
        else:
            yield from _joined(list(_parts(text, sentence, fits, _CUTS_IN_A_SENTENCE)), fits)


def _cut_after(pattern: re.Pattern[str], text: str, span: Span, before_commas: bool = False) -> list[Span]:
    start, end = span
    parts = []
    for found in pattern.finditer(text, start, end):
        if found["end"] and (before_commas or not continues_sentence(text, found.end())):
            parts.append(trimmed(text, start, found.end()))
            start = found.end()
    parts.append(trimmed(text, start, end))
    return [part for part in parts if part[0] < part[1]]


def _parts(text: str, span: Span, fits: Fits, cuts: Sequence[re.Pattern[str]], forced: bool = False) -> Iterator[Span]:
    """Cut a span that is too long at the first kind of place in `cuts`, and any part that still is at the next.

    When all of them fail, the cut is `forced`: first before a comma, and then inside a number, a formula or code.
    """
    if not cuts and forced:
        raise ZhcorpusError(f"--max-tokens leaves no room for the character {text[span[0]]!r}: give a larger number.")
    if not cuts:
        cuts, forced = [_CUTS_IN_A_SENTENCE[-1], *_CUTS_IN_WHAT_IS_UNBROKEN], True
    for part in _cut_after(cuts[0], text, span, before_commas=forced):
        if part != span and fits(*part):
            yield part
        else:
            yield from _parts(text, part, fits, cuts[1:], forced)


def _joined(parts: Sequence[Span], fits: Fits) -> Iterator[Span]:
    def end_of_run(first: int) -> int:
        return first + most_that_fit(
            len(parts) - first, lambda count: fits(parts[first][0], parts[first + count - 1][1])
        )

    first = 0
    while first < len(parts):
        end = end_of_run(first)
        yield parts[first][0], parts[end - 1][1]
        first = end
