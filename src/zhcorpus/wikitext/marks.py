"""Control characters that the stages leave for each other. XML cannot hold them, so no real page does."""

import re

# From the bracket scanner to the expander.
CALL = "\x01"  # either side of a template, a parameter, or a link that needs a closer look
PARAMETER, LINK = "\x0f", "\x10"  # what such a call starts with, before its name
PIPE = "\x02"  # between a call's own arguments
EQUALS = "\x03"  # after an argument's name
STRAY = "\x04"  # a `]]` that closes nothing

# From there to the layout.
VERBATIM = "\x05"  # then an index: text that no later stage may touch
HOLE = "\x06"  # then an index: a template whose text is not known
CHANGE = "\x11"  # then an index: a conversion rule starts or ends here
GAP = "\x07"  # a table, box or gallery stood here
IMAGE = "\x08"
BREAK = "\x0e"  # a line break that the reader sees

ALL = CALL + PARAMETER + LINK + PIPE + EQUALS + STRAY + VERBATIM + HOLE + CHANGE + GAP + IMAGE + BREAK

ANY = re.compile(f"[{ALL}\r]")
A_HOLE = re.compile(f"{HOLE}(.)", re.S)  # with its index
_FIRST_INDEX = 0x40000  # planes that no dictionary or rule has a word in


def indexed(mark: str, index: int) -> str:
    return mark + chr(_FIRST_INDEX + index)


def index_of(character: str) -> int:
    return ord(character) - _FIRST_INDEX


def shield(text: str) -> str:
    """The wiki's markup that keeps `text` from being converted."""
    if text.isascii():
        return text
    return f"-{{R|{text}}}-"
