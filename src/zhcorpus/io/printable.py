"""Making text from a wiki or a server safe to show."""

import re

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Escape control characters, so that the text cannot send commands to a terminal."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)
