"""Stage 6: the compiled pass that makes one tidy line of each heading, list item and paragraph.

It removes what dropped notes and templates leave behind: empty brackets, doubled stops, spare spaces.
"""

import numpy as np
from numpy.typing import NDArray

from zhcorpus.native.codepoints import Codes, to_codes, to_text
from zhcorpus.native.kernels import inlined, kernel
from zhcorpus.wikitext import marks

Roles = NDArray[np.uint8]

# What each resulting line starts with. A GAP has no text after it, and a heading keeps its `=` signs.
HEADING, ITEM, PARAGRAPH = "H", "I", "P"

_HEADING, _ITEM, _PARAGRAPH = map(ord, (HEADING, ITEM, PARAGRAPH))
_GAP, _IMAGE, _BREAK = map(ord, (marks.GAP, marks.IMAGE, marks.BREAK))
_NEWLINE, _SPACE, _EQUALS, _OPEN = map(ord, "\n =(")
_WIDE_OPEN, _WIDE_CLOSE = map(ord, "（）")

# Each character's roles, as bits. All that lies beyond the table is a word.
_WORD, _BLANK, _MARKER, _TABLE, _PAUSE, _ENDS_PAUSE, _WIDE, _CLOSER = (1 << bit for bit in range(8))
_ROLES = np.array([chr(code).isalnum() for code in range(0x10000)], np.uint8)
for _characters, _role in (
    (marks.VERBATIM + marks.HOLE + marks.CHANGE, _WORD),
    (" \u3000" + marks.GAP + marks.IMAGE + marks.BREAK, _BLANK),
    ("*#:;", _MARKER),
    ("|!", _TABLE),
    ("，、；：", _PAUSE),
    ("，、；。）", _ENDS_PAUSE),
    ("，。；：、（）《》", _WIDE),  # these bring their own space
    ("）)》”」", _CLOSER),
):
    _ROLES[to_codes(_characters)] |= _role
_PAIRS: tuple[tuple[object, object], ...] = tuple(
    (ord(opener), ord(closer)) for opener, closer in ("（）", "（)", "(）", "()", "《》", "“”", "「」")
)


def tidy_lines(text: str) -> list[str]:
    return to_text(_tidy(to_codes(text), _ROLES)).split("\n")[1:]


@inlined
def _role_of(roles: Roles, c: int) -> int:
    return roles[c] if c < len(roles) else np.uint8(_WORD)  # type: ignore[return-value]


@kernel
def _copy(text: Codes, roles: Roles, i: int, end: int, out: Codes, start: int, n: int, pending: int) -> int:
    """Add `text[i:end]` to the line at `out[start:n]`. A space or break is `pending` until something follows it."""
    for c in text[i:end]:
        role = _role_of(roles, c)
        if role <= _WORD and not pending:
            out[n] = c
            n += 1
            continue
        if role & _BLANK:
            if pending != _BREAK and c not in (_GAP, _IMAGE):
                pending = _BREAK if c == _BREAK else _SPACE
            continue
        last = out[n - 1]
        if role & _ENDS_PAUSE and pending != _BREAK and _role_of(roles, last) & _PAUSE:
            n -= 1
            last = out[n - 1]
        begins = n == start or pending == _BREAK
        if role & (_PAUSE | _ENDS_PAUSE) and c != _WIDE_CLOSE and (begins or last == _WIDE_OPEN):
            continue
        if role & _CLOSER and (np.int64(last), np.int64(c)) in _PAIRS and not _is_call(roles, out, start, n, pending):
            n -= 1 + (out[n - 2] == _SPACE)
        else:
            if n > start and (pending == _BREAK or (pending and not (role | _role_of(roles, last)) & _WIDE)):
                out[n] = pending
                n += 1
            out[n] = c
            n += 1
        pending = 0
    return n


@inlined
def _is_call(roles: Roles, out: Codes, start: int, n: int, pending: int) -> bool:
    """The brackets of `f()` are meant to be empty."""
    return bool(
        out[n - 1] == _OPEN and not pending and n - 2 >= start and out[n - 2] < 128 and roles[out[n - 2]] & _WORD
    )


@inlined
def _find(text: Codes, roles: Roles, i: int, end: int, wanted: int, present: bool) -> int:
    while i < end and bool(_role_of(roles, text[i]) & wanted) != present:
        i += 1
    return i


@kernel
def _kind(text: Codes, roles: Roles, first: int, end: int) -> int:
    last = end - 1
    while _role_of(roles, text[last]) & _BLANK:
        last -= 1
    if text[first] == _EQUALS and text[last] == _EQUALS:
        return _HEADING
    if _role_of(roles, text[first]) & _TABLE or _find(text, roles, first, end, _WORD, True) == end:
        return _GAP
    return _ITEM if _role_of(roles, text[first]) & _MARKER else _PARAGRAPH


@kernel
def _tidy(text: Codes, roles: Roles) -> Codes:
    out = np.empty(2 * len(text) + 4, np.uint32)
    i = n = start = 0
    previous = 0  # the kind of the source line before
    while i < len(text):
        end = i
        while end < len(text) and text[end] != _NEWLINE:
            end += 1
        first = _find(text, roles, i, end, _BLANK, False)
        kind = _kind(text, roles, first, end) if first < end else _GAP if end > i and text[i] != _SPACE else 0
        if kind == previous == _PARAGRAPH:
            # A line end in the source is no break to the reader. Only the words of an alphabet need a space for it.
            pending = _BREAK if text[i - 2] == _BREAK else _SPACE if max(out[n - 1], text[first]) < 0x2E80 else 0
            n = _copy(text, roles, i, end, out, start, n, pending)
        elif kind and not kind == previous == _GAP:
            out[n], out[n + 1] = _NEWLINE, kind
            n += 2
            if kind == _ITEM:
                for c in text[first : _find(text, roles, first, end, _MARKER, False)]:
                    out[n] = c
                    n += 1
                out[n] = _SPACE
                n += 1
            start = n
            if kind != _GAP:
                first = _find(text, roles, first, end, _MARKER | _BLANK, False)
                n = _copy(text, roles, first, end, out, start, n, 0)
        previous, i = kind, end + 1
    return out[:n]
