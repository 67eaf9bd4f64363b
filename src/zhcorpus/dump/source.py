"""A dump, wherever it is: its wiki, its date, and its files with their checksums."""

import re
from dataclasses import dataclass
from typing import Literal

from zhcorpus.io.files import digest

WIKI_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")  # it names a folder
CHECKSUM_LISTS = {"sha256": "SHA256SUMS", "sha1": "SHA1SUMS"}
_CHECKSUM_LINE = re.compile(r"([0-9a-fA-F]{40,64}) [ *]?(?:\./)?(.+)")


@dataclass(frozen=True)
class DumpFile:
    name: str
    location: str  # an address on the dump site, or a local path
    algorithm: str
    checksum: str
    size: int | None = None  # None if the site's list gives no sizes
    verified: bool = True  # whether the checksum comes from a published list


@dataclass(frozen=True)
class Source:
    wiki: str
    date: str | None  # None for a local dump with no date in its name
    layout: Literal["export", "legacy", "local"]
    files: tuple[DumpFile, ...]

    @property
    def digest(self) -> str:
        return dump_digest(self.date, [file.checksum for file in self.files])


def dump_digest(date: str | None, checksums: list[str]) -> str:
    """What identifies a dump: its date, and the checksums of its files in order."""
    return digest(date, checksums)


def parse_checksums(text: str) -> dict[str, str]:
    """The checksum of each name in a list such as `sha256sum` writes."""
    lines = filter(None, (_CHECKSUM_LINE.fullmatch(line.strip()) for line in text.splitlines()))
    return {line[2]: line[1].lower() for line in lines}
