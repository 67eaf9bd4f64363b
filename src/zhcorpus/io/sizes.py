"""Numbers of bytes, as people read and write them."""

import re

_SIZE = re.compile(r"(?i)([0-9]+(?:\.[0-9]+)?) ?([kmgt])(i?)b?|([0-9]+)b?")


def format_size(count: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if count < 1000:
            return f"{count:.0f} {unit}" if unit == "B" else f"{count:.1f} {unit}"
        count /= 1000
    return f"{count:.1f} TB"


def parse_size(text: str) -> int:
    found = _SIZE.fullmatch(text.strip())
    if not found:
        raise ValueError(f"{text!r} is not a size: write it like 8GB or 512MiB")
    number, prefix, is_binary, plain_bytes = found.groups()
    if plain_bytes:
        return int(plain_bytes)
    base = 1024 if is_binary else 1000
    power = 1 + "kmgt".index(prefix.lower())
    return int(float(number) * base**power)
