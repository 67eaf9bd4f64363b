"""The compiled pass that replaces plain links by their labels, and removes bold, italics and invisible characters.

A link that needs a closer look, such as a file or a category, comes out between two CALL marks, without its brackets.
Its first pipe is marked.
"""

import numpy as np

from zhcorpus.native.codepoints import Codes, to_codes, to_text
from zhcorpus.native.kernels import inlined, kernel
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.brackets import (
    CLAUSE_ENDS,
    CLOSE_SQUARE,
    COLON,
    LINK,
    NEWLINE,
    OPEN_SQUARE,
    PIPE,
    SPACE,
    Ints,
    at,
    copy,
    end_of,
    flags_for,
    kind_of,
    next_flagged,
    pair_brackets,
    run_length,
)

_CALL_MARK, _PIPE_MARK, _NOTHING = ord(marks.CALL), ord(marks.PIPE), ord(marks.NOTHING)
_QUOTE, _PERCENT = ord("'"), ord("%")
_SPACES = "\t\xa0\u2002\u2003\u2009\u202f"
_INVISIBLE = "\xad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
_SPACE_CODES, _INVISIBLE_CODES = tuple(map(ord, _SPACES)), tuple(map(ord, _INVISIBLE))
_OF_INTEREST = flags_for("[]'\n" + _SPACES + _INVISIBLE)
_LABEL_END = -1  # The pairing holds this at the `]]` of a link whose label is being copied.
_NEEDS_A_LOOK = -1


def split_links(text: str) -> list[str]:
    """Text and the links that need a closer look, in turn."""
    return to_text(_scan(to_codes(text))).split(marks.CALL)


@inlined
def _label_start(text: Codes, pairs: Ints, start: int, end: int) -> int:
    """Where the label starts in the link whose inside is `text[start:end]`."""
    i = start
    while i < end:
        character = text[i]
        if character == PIPE and i + 1 < end:
            return i + 1
        if character in (PIPE, COLON, _PERCENT, OPEN_SQUARE, CLOSE_SQUARE):
            return _NEEDS_A_LOOK
        i = max(i + 1, end_of(pairs[i]))  # A pipe or colon inside `-{ }-` is not the link's own.
    return start


@kernel
def _likely_end(text: Codes, pairs: Ints, i: int) -> int:
    """Where the author probably meant an unclosed link to end. Its inside begins at `i`."""
    has_label = False
    is_file = False  # A caption runs to the end of its line, over punctuation and links.
    while i < len(text) and text[i] != CLOSE_SQUARE and text[i] != NEWLINE:
        if text[i] in CLAUSE_ENDS and not is_file:
            break
        if text[i] == OPEN_SQUARE and not has_label:
            break
        has_label |= text[i] == PIPE
        is_file |= text[i] == COLON and not has_label
        i = max(i + 1, end_of(pairs[i]))
    return i


@kernel
def _copy_link(text: Codes, pairs: Ints, start: int, end: int, out: Codes, n: int) -> int:
    """Append the link whose inside is `text[start:end]` to `out[:n]`, and return the new length."""
    out[n] = _CALL_MARK
    inside = n + 1
    n = copy(text, start, end, out, inside)
    i = start
    while i < end and text[i] != PIPE:
        i = max(i + 1, end_of(pairs[i]))
    if i < end:
        out[inside + i - start] = _PIPE_MARK
    out[n] = _CALL_MARK
    return n + 1


@inlined
def _apostrophes(quotes: int) -> int:
    """How many of a run of quotes the reader sees. Two make italics, three bold, and five both."""
    if quotes in (1, 4):
        return 1
    return max(quotes - 5, 0)


@kernel
def _scan(text: Codes) -> Codes:
    pairs = pair_brackets(text)
    out = np.empty(len(text) + 4, np.uint32)  # A link's marks are never more than its brackets.
    n = 0
    single_brackets = 0  # This many are open on the line. In `a[b[0]]`, the `]]` is no slip.
    i = 0
    while True:
        found = next_flagged(text, _OF_INTEREST, i)
        n = copy(text, i, found, out, n)
        i = found
        if i >= len(text):
            return out[:n]

        character = text[i]
        is_doubled = at(text, i + 1) == character
        if pairs[i] == _LABEL_END:
            i += 2
        elif kind_of(pairs[i]) == LINK:
            end = end_of(pairs[i])
            label = _label_start(text, pairs, i + 2, end - 2)
            if label == _NEEDS_A_LOOK:
                n = _copy_link(text, pairs, i + 2, end - 2, out, n)
                i = end
            else:
                pairs[end - 2] = _LABEL_END
                i = label
        elif character == OPEN_SQUARE and is_doubled and pairs[i + 1] <= 0:
            end = _likely_end(text, pairs, i + 2)
            n = _copy_link(text, pairs, i + 2, end, out, n)
            i = end
            if at(text, end) == CLOSE_SQUARE:  # The author wrote one bracket for two.
                i += 1
        elif character == CLOSE_SQUARE and is_doubled and not single_brackets:
            i += 2  # These close nothing, so they are a slip.
        elif character == _QUOTE:
            quotes = run_length(text, i)
            # In `'''#1'''`, the sign starts no list.
            if quotes > 1 and at(text, i - 1) == NEWLINE and at(text, i + quotes) < 128:
                out[n] = _NOTHING
                n += 1
            n = copy(text, i, i + _apostrophes(quotes), out, n)
            i += quotes
        elif character in _INVISIBLE_CODES:
            i += 1
        else:
            if character == OPEN_SQUARE:
                single_brackets += 1
            elif character == NEWLINE:
                single_brackets = 0
            elif character == CLOSE_SQUARE and single_brackets:
                single_brackets -= 1
            out[n] = SPACE if character in _SPACE_CODES else character
            n += 1
            i += 1
