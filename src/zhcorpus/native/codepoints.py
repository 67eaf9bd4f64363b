"""Text as an array of code points, and back."""

from codecs import utf_32_le_decode, utf_32_le_encode  # These are quicker than `str.encode` on short texts.

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint32]
CODE_POINTS = 0x110000


def to_codes(text: str) -> Codes:
    return np.frombuffer(utf_32_le_encode(text, "surrogatepass")[0], np.uint32)


def to_text(codes: Codes) -> str:
    return utf_32_le_decode(codes.data, "surrogatepass", True)[0]
