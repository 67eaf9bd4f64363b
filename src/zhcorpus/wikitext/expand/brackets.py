"""Stage 2: the compiled scanner. It pairs every bracket of a text, in time linear in its length.

It finishes plain links, tables and emphasis by itself. Each outermost template, parameter or link with a
namespace comes out as a call: between two CALL marks, with its own pipes marked and all nested markup as it was.
"""

import re

import numpy as np
from numpy.typing import NDArray

from zhcorpus.native.codepoints import Codes, to_codes, to_text
from zhcorpus.native.kernels import inlined, kernel
from zhcorpus.wikitext import marks

Ints = NDArray[np.int32]

_CALL, _PIPE_MARK, _EQUALS_MARK = map(ord, (marks.CALL, marks.PIPE, marks.EQUALS))
_PARAMETER_MARK, _LINK_MARK = ord(marks.PARAMETER), ord(marks.LINK)
_STRAY, _GAP = ord(marks.STRAY), ord(marks.GAP)
_OPEN_BRACE, _CLOSE_BRACE, _OPEN_SQUARE, _CLOSE_SQUARE = map(ord, "{}[]")
_OPENERS, _CLOSERS = (_OPEN_BRACE, _OPEN_SQUARE), (_CLOSE_BRACE, _CLOSE_SQUARE)
_PIPE, _EQUALS, _COLON, _DASH, _QUOTE, _SPACE, _NEWLINE = map(ord, "|=:-' \n")
_CLAUSE_ENDS = tuple(map(ord, "\n，。；）》」"))
_SPACES = (0x09, 0xA0, 0x2002, 0x2003, 0x2009, 0x202F)
_INVISIBLE = (0xAD, 0x200B, 0x200E, 0x200F, 0x202A, 0x202B, 0x202C, 0x202D, 0x202E, 0x2060, 0xFEFF)
_MARKED = np.isin(np.arange(0x10000), (*_OPENERS, *_CLOSERS, _QUOTE, _NEWLINE, *_SPACES, *_INVISIBLE))
# A piece of an argument that has none of these needs no scan.
NEEDS_SCAN = re.compile(rf"[{re.escape(''.join(map(chr, (*_OPENERS, _QUOTE, *_SPACES, *_INVISIBLE))))}]|\]\]")

# The pairing is one array. At an opening bracket it holds 4 * (the index after the closing bracket) + the kind.
_VARIANT, _LINK, _TEMPLATE, _PARAMETER = 0, 1, 2, 3
_LINK_END = -1  # at the `]]` of a link whose label is being copied


def split_calls(text: str, in_template: bool = False) -> list[str]:
    """Text and calls, alternately."""
    return to_text(_scan(to_codes(text), in_template)).split(marks.CALL)


@inlined
def _next_marked(text: Codes, i: int) -> int:
    """Where the next character is that the scanner must look at. Unsigned, the index needs no test for a minus."""
    j, end = np.uint64(i), np.uint64(len(text))
    while j < end and not _MARKED[text[j] & np.uint32(0xFFFF)]:
        j += np.uint64(1)
    return np.int64(j)  # type: ignore[return-value]


@inlined
def _at(text: Codes, i: int) -> int:
    return np.int64(text[i]) if 0 <= i < len(text) else _NEWLINE  # type: ignore[return-value]


@inlined
def _run(text: Codes, i: int) -> int:
    end = i + 1
    while end < len(text) and text[end] == text[i]:
        end += 1
    return end - i


@kernel
def _pair(text: Codes, in_template: bool) -> Ints:
    """Each bracket is pushed and popped once. `}}` closes over unclosed links; no other closer reaches that far."""
    pairs = np.zeros(len(text) + 1, np.int32)
    starts = np.empty(len(text) // 2 + 1, np.int32)
    kinds = np.empty_like(starts)  # _VARIANT, _LINK, or the number of braces still open
    top = open_templates = i = 0
    single_square = False
    while True:
        i = _next_marked(text, i)
        if i >= len(text):
            return pairs
        c, step = text[i], 1
        if c == _OPEN_BRACE:
            step = _run(text, i)
            if step > 1 or _at(text, i - 1) == _DASH:
                starts[top], kinds[top] = i, step if step > 1 else _VARIANT
                top, open_templates = top + 1, open_templates + (step > 1)
        elif c == _OPEN_SQUARE:
            step = _run(text, i)
            single_square = step == 1
            if step > 1:
                starts[top], kinds[top] = i + step - 2, _LINK
                top += 1
        elif c == _CLOSE_SQUARE:
            if (
                top
                and kinds[top - 1] == _LINK
                and _at(text, i + 1) == c
                and not (single_square and _at(text, i + 2) == c)
            ):
                top, step = top - 1, 2
                pairs[starts[top]] = 4 * (i + 2) + _LINK
            single_square = False
        elif c == _CLOSE_BRACE and _at(text, i + 1) == _DASH and top and kinds[top - 1] == _VARIANT:
            top -= 1
            pairs[starts[top]] = 4 * (i + 1) + _VARIANT
        elif c == _CLOSE_BRACE and _at(text, i + 1) == c and open_templates:
            while kinds[top - 1] < _TEMPLATE:
                top -= 1
            start, braces = starts[top - 1], kinds[top - 1]
            shielded = not in_template and _at(text, start - 1) == _DASH and _at(text, i + 3) == _DASH  # -{{{a}}}-
            step = _PARAMETER if braces > 2 and _at(text, i + 2) == c and not shielded else _TEMPLATE
            kinds[top - 1] -= step
            pairs[start + braces - step] = 4 * (i + step) + step
            if braces - step < 2:
                top, open_templates = top - 1, open_templates - 1
        elif c == _NEWLINE and _at(text, i + 1) == c:
            while top and kinds[top - 1] < _TEMPLATE:  # no link outlives its paragraph
                top -= 1
        i += step


@kernel
def _starts_line(text: Codes, i: int) -> bool:
    while _at(text, i - 1) == _SPACE or _at(text, i - 1) == _COLON:
        i -= 1
    return _at(text, i - 1) == _NEWLINE


@kernel
def _pair_tables(text: Codes, pairs: Ints, i: int) -> Ints:
    """For each `{|` from `i` on, the index after its `|}`."""
    ends = np.zeros(len(text), np.int32)
    starts = np.empty(len(text) // 2 + 1, np.int32)
    top = 0
    while i < len(text):
        if pairs[i] > 0 and pairs[i] % 4 >= _TEMPLATE:
            i = pairs[i] // 4
            continue
        if text[i] == _OPEN_BRACE and _at(text, i + 1) == _PIPE and _starts_line(text, i):
            starts[top] = i
            top += 1
        elif text[i] == _PIPE and top and _at(text, i + 1) == _CLOSE_BRACE and _starts_line(text, i):
            top -= 1
            ends[starts[top]] = i + 2
        i += 1
    return ends


@kernel
def _likely_end(text: Codes, pairs: Ints, i: int, is_link: bool) -> int:
    """Where the author probably meant an unclosed call, whose inside starts at `i`, to end."""
    closer = _CLOSE_SQUARE if is_link else _CLOSE_BRACE
    start, has_pipe, is_file = i, False, False
    while i < len(text) and text[i] != closer and text[i] != _NEWLINE and (is_file or text[i] not in _CLAUSE_ENDS):
        if is_link and not has_pipe and text[i] == _OPEN_SQUARE:
            return i
        has_pipe |= text[i] == _PIPE
        is_file |= is_link and text[i] == _COLON and not has_pipe
        i = pairs[i] // 4 if pairs[i] > 0 else i + 1
    if is_link or has_pipe or _at(text, i) == closer or _at(text, start) > 127:
        return i
    while start < i and text[start] < 128:  # `{{fact` runs straight into the prose
        start += 1
    return i if _at(text, start - 1) == _SPACE and _at(text, i) == _NEWLINE else start


@kernel
def _copy_call(text: Codes, pairs: Ints, i: int, end: int, kind: int, out: Codes, n: int) -> int:
    out[n] = _CALL
    n += 1
    if kind != _TEMPLATE:
        out[n] = _LINK_MARK if kind == _LINK else _PARAMETER_MARK
        n += 1
    nested_until, may_be_named = i, False
    for j in range(i, end):
        out[n] = text[j]
        if j >= nested_until and text[j] <= _PIPE:
            if pairs[j] > 0:
                nested_until = pairs[j] // 4
            elif text[j] == _PIPE:
                out[n], may_be_named = _PIPE_MARK, kind == _TEMPLATE
            elif text[j] == _EQUALS and may_be_named:
                out[n], may_be_named = _EQUALS_MARK, False
        n += 1
    out[n] = _CALL
    return n + 1


@inlined
def _label_start(text: Codes, i: int, end: int) -> int:
    """Where the label of the link between `i` and `end` starts, or -1 if its target needs a closer look."""
    for j in range(i, end):
        c = text[j]
        if c == _PIPE:
            return j + 1 if j + 1 < end else -1
        if c in (_COLON, _OPEN_BRACE, _OPEN_SQUARE, _CLOSE_SQUARE):
            return -1
    return i


@kernel
def _scan(text: Codes, in_template: bool) -> Codes:
    pairs = _pair(text, in_template)
    table_ends = pairs[:0]
    out = np.empty(len(text) * 3 // 2 + 4, np.uint32)  # an unclosed `[[` is the only thing that grows
    i = n = 0
    singles = 0  # single opening brackets on this line: in `a[b[0]]`, the `]]` is no slip
    while True:
        plain = _next_marked(text, i) - i
        for j in range(np.uint64(plain)):
            out[np.uint64(n) + j] = text[np.uint64(i) + j]
        n, i = n + plain, i + plain
        if i >= len(text):
            return out[:n]
        c, step = text[i], 1
        if pairs[i] == _LINK_END:
            step = 2
        elif pairs[i] % 4 != _VARIANT:
            kind, end = pairs[i] % 4, pairs[i] // 4
            width = max(kind, 2)
            label = _label_start(text, i + 2, end - 2) if kind == _LINK else -1
            if label < 0:
                n = _copy_call(text, pairs, i + width, end - width, kind, out, n)
            else:
                pairs[end - 2], end = _LINK_END, label
            step = end - i
        elif c in _OPENERS and _at(text, i + 1) == c and pairs[i + 1] <= 0:
            end = _likely_end(text, pairs, i + 2, c == _OPEN_SQUARE)
            n = _copy_call(text, pairs, i + 2, end, _LINK if c == _OPEN_SQUARE else _TEMPLATE, out, n)
            step = end - i + (_at(text, end) == c + 2)  # in ASCII each closer is two after its opener
        elif c == _OPEN_BRACE and _at(text, i + 1) == _PIPE and _starts_line(text, i):
            if len(table_ends) == 0:
                table_ends = _pair_tables(text, pairs, i)
            step = max(table_ends[i] - i, 1)  # an unclosed table leaves lines that start with `|`; layout drops them
            out[n] = _GAP
            n += 1
        elif c in _CLOSERS and _at(text, i + 1) == c and not singles:
            step, out[n] = 2, _STRAY
            n += c == _CLOSE_SQUARE
        elif c == _QUOTE:
            step = _run(text, i)
            apostrophes = 1 if step in (1, 4) else max(step - 5, 0)
            out[n : n + apostrophes] = _QUOTE
            n += apostrophes
        elif c not in _INVISIBLE:
            if c in _OPENERS:
                singles += 1
            elif c in _CLOSERS or c == _NEWLINE:
                singles = 0 if c == _NEWLINE else max(singles - 1, 0)
            out[n] = _SPACE if c in _SPACES else c
            n += 1
        i += step
