"""How long steps tell where they are, without knowing who listens."""

from collections.abc import Callable
from typing import Protocol

# Called with a step's name, how much of it is done, the total (0 if unknown), and the unit of both.
Progress = Callable[[str, int, int, str], None]


class Watcher(Protocol):
    def progress(self, step: str, done: int, total: int, unit: str) -> None: ...
    def note(self, message: str) -> None: ...


watchers: list[Watcher] = []  # of the flows in this process, beside the Prefect UI


def no_progress(step: str, done: int, total: int, unit: str) -> None:
    """For callers that want no progress."""
