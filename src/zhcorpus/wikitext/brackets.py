"""The compiled pass that pairs the brackets of a text, in time linear in its length. Both scanners build on it.

The pairing is one array, as long as the text. At an opening bracket it holds the kind of the pair and the index after
its closing bracket, packed into one number. Everywhere else it holds 0.
"""

import numpy as np
from numpy.typing import NDArray

from zhcorpus.native.codepoints import Codes
from zhcorpus.native.kernels import inlined, kernel

Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]

OPEN_BRACE, CLOSE_BRACE, OPEN_SQUARE, CLOSE_SQUARE = map(ord, "{}[]")
PIPE, COLON, DASH, SPACE, NEWLINE = map(ord, "|:- \n")
CLAUSE_ENDS = tuple(map(ord, "\n，。；）》」"))  # An unclosed call or link is taken to end at one of these.

# The kinds of pair: -{ }-, [[ ]], {{ }} and {{{ }}}. For the last two, the number is also that of the braces.
VARIANT, LINK, TEMPLATE, PARAMETER = 0, 1, 2, 3
_KINDS = 4
_LONGEST_TARGET = 255


def flags_for(characters: str) -> Flags:
    """A table for `next_flagged`."""
    return np.isin(np.arange(0x10000), [ord(character) for character in characters])


_BRACKETS = flags_for("{}[]\n")


@inlined
def kind_of(pair: int) -> int:
    return pair % _KINDS


@inlined
def end_of(pair: int) -> int:
    return pair // _KINDS


@inlined
def _packed(kind: int, end: int) -> int:
    return end * _KINDS + kind


@inlined
def next_flagged(text: Codes, flags: Flags, i: int) -> int:
    """The index of the next character that is flagged in the table. It may also stop at a rare character.

    The index is unsigned here, because numba would otherwise test it for a minus sign at every step.
    """
    j, end = np.uint64(i), np.uint64(len(text))
    while j < end and not flags[text[j] & np.uint32(0xFFFF)]:
        j += np.uint64(1)
    return np.int64(j)  # type: ignore[return-value]


@inlined
def copy(text: Codes, start: int, end: int, out: Codes, n: int) -> int:
    """Append `text[start:end]` to `out[:n]`, and return the new length."""
    for j in range(np.uint64(end - start)):
        out[np.uint64(n) + j] = text[np.uint64(start) + j]
    return n + end - start


@inlined
def at(text: Codes, i: int) -> int:
    """The character at `i`. Beyond either end of the text there is a newline."""
    if 0 <= i < len(text):
        return np.int64(text[i])  # type: ignore[return-value]
    return NEWLINE


@inlined
def run_length(text: Codes, i: int) -> int:
    """How often the character at `i` stands there in a row."""
    end = i + 1
    while end < len(text) and text[end] == text[i]:
        end += 1
    return end - i


@inlined
def _below_links(kinds: Ints, top: int) -> int:
    """The height of the stack without the links and `-{` that are open above the innermost braces."""
    while top and kinds[top - 1] < TEMPLATE:
        top -= 1
    return top


@inlined
def _has_label(text: Codes, start: int) -> bool:
    """Whether a pipe ends the target of the link at `start`, on the link's first line."""
    for i in range(start, start + _LONGEST_TARGET):
        if at(text, i) in (PIPE, NEWLINE):
            return at(text, i) == PIPE
    return False


@kernel
def pair_brackets(text: Codes) -> Ints:
    """Each opening bracket is pushed on a stack once, and popped at most once."""
    pairs = np.zeros(len(text) + 1, np.int32)
    starts = np.empty(len(text) // 2 + 1, np.int32)
    kinds = np.empty_like(starts)  # Each is VARIANT, LINK, or the number of braces that are still open.
    follows_a_dash = np.empty(len(starts), np.bool_)
    top = 0
    open_braces = 0  # This many entries on the stack are braces.
    in_external_link = False
    closing_dash = -1  # The dash of the last `}-` is here, and opens nothing.
    i = next_flagged(text, _BRACKETS, 0)
    while i < len(text):
        character, following = text[i], at(text, i + 1)
        innermost = kinds[top - 1] if top else -1
        step = 1
        if character == OPEN_BRACE:
            step = run_length(text, i)
            if step > 1:
                starts[top], kinds[top] = i, step
                follows_a_dash[top] = at(text, i - 1) == DASH and i - 1 != closing_dash
                top += 1
                open_braces += 1
            elif at(text, i - 1) == DASH and i - 1 != closing_dash:
                starts[top], kinds[top] = i, VARIANT
                top += 1
        elif character == OPEN_SQUARE:
            step = run_length(text, i)
            in_external_link = step == 1
            if step > 1:
                starts[top], kinds[top] = i + step - 2, LINK
                top += 1
        elif character == CLOSE_SQUARE:
            # In a caption that ends with an external link, the first of three brackets belongs to that link.
            ends_external_link = in_external_link and at(text, i + 2) == CLOSE_SQUARE
            if innermost == LINK and following == CLOSE_SQUARE and not ends_external_link:
                step = 2
                top -= 1
                pairs[starts[top]] = _packed(LINK, i + 2)
            in_external_link = False
        elif character == CLOSE_BRACE and following == DASH and innermost == VARIANT:
            top -= 1
            pairs[starts[top]] = _packed(VARIANT, i + 1)
            closing_dash = i + 1
        elif character == CLOSE_BRACE and following == CLOSE_BRACE and open_braces:
            top = _below_links(kinds, top)  # Braces close over links that were left open.
            start, braces = starts[top - 1], kinds[top - 1]
            step = PARAMETER if braces >= 3 and at(text, i + 2) == CLOSE_BRACE else TEMPLATE
            still_open = braces - step
            pairs[start + still_open] = _packed(step, i + step)
            kinds[top - 1] = still_open
            if still_open == 1 and follows_a_dash[top - 1]:  # In `-{{{{1}}}|a}-`, the brace that is left opens `-{`.
                kinds[top - 1] = VARIANT
                open_braces -= 1
            elif still_open < 2:
                top -= 1
                open_braces -= 1
        elif character == NEWLINE and following == NEWLINE:
            # Only a label or a caption may outlive its paragraph. Any other link was left open.
            is_labelled = innermost == LINK and _has_label(text, starts[top - 1])
            top = top if is_labelled else _below_links(kinds, top)
        i = next_flagged(text, _BRACKETS, i + step)
    return pairs
