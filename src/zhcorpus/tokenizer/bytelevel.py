"""How tokenizers spell bytes, and which bytes a token stands for."""

import re
from collections.abc import Callable
from itertools import count

from tokenizers import Tokenizer

FALLBACK_TOKEN = re.compile(r"<0x[0-9A-F]{2}>")


def _byte_characters() -> str:
    """List the character that stands for each byte.

    At byte level, a printable Latin-1 byte is written as itself. The others are written as U+0100, U+0101 and on.
    """
    substitutes = count(0x100)
    characters = []
    for byte in range(256):
        is_printable = 0x21 <= byte <= 0x7E or (byte >= 0xA1 and byte != 0xAD)
        characters.append(chr(byte if is_printable else next(substitutes)))
    return "".join(characters)


BYTE_CHARACTERS = _byte_characters()
_BYTES = {ord(character): byte for byte, character in enumerate(BYTE_CHARACTERS)}


def spell(token: bytes) -> str:
    return token.decode("latin-1").translate(BYTE_CHARACTERS)


def unspell(token: str) -> bytes:
    return token.translate(_BYTES).encode("latin-1")


def is_byte_level(tokenizer: Tokenizer) -> bool:
    return tokenizer.decoder is not None and b'"ByteLevel"' in tokenizer.decoder.__getstate__()


def token_bytes(tokenizer: Tokenizer) -> Callable[[str], bytes]:
    """Return a function that gives the bytes that a token of this tokenizer stands for."""
    by_byte, spelling = is_byte_level(tokenizer), frozenset(BYTE_CHARACTERS)

    def content(token: str) -> bytes:
        if by_byte and spelling.issuperset(token):
            return unspell(token)
        return bytes.fromhex(token[3:5]) if FALLBACK_TOKEN.fullmatch(token) else token.encode()

    return content


def holds_part_of_a_character(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() != content
