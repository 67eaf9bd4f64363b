"""What a push needs of the place that it copies to."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol


class Remote(Protocol):
    """Files are named by keys, such as `zhwiki/latest`, below the address that the user gave."""

    shows_card: bool  # whether the service shows a README.md at that address as the data set's page

    def check(self) -> None:
        """Raise unless files can be written here."""

    def lacking(self, files: Mapping[str, Path]) -> list[str]:
        """The keys under which there is no file yet, or one with other content."""

    def upload(self, files: Mapping[str, Path], on_sent: Callable[[Path], None]) -> None:
        """Each file appears whole or not at all."""

    def read(self, key: str) -> bytes | None:
        """Return None if there is no such file."""

    def write(self, contents: Mapping[str, bytes]) -> None:
        """This is `upload` for small files that are not on disk."""
