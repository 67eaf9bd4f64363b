"""How byte-level tokenizers spell bytes: printable Latin-1 stands for itself, and the rest follow from U+0100."""

from itertools import count

_others = count(0x100)
BYTE_CHARACTERS = "".join(
    chr(b if 0x21 <= b <= 0x7E or (b >= 0xA1 and b != 0xAD) else next(_others)) for b in range(256)
)
_BYTES = {ord(character): byte for byte, character in enumerate(BYTE_CHARACTERS)}


def spell(token: bytes) -> str:
    return token.decode("latin-1").translate(BYTE_CHARACTERS)


def unspell(token: str) -> bytes:
    return token.translate(_BYTES).encode("latin-1")
