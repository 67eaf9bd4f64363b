"""How a long step reports its progress, without knowing what displays it."""

from collections.abc import Callable
from typing import Protocol

# Called with a step's name, how much of it is done, the total (0 if unknown), and the unit of both.
Progress = Callable[[str, int, int, str], None]


class Watcher(Protocol):
    def progress(self, step: str, done: int, total: int, unit: str) -> None: ...
    def note(self, message: str) -> None: ...


watchers: list[Watcher] = []  # Besides the Prefect UI, these are told of the flows in this process.


def no_progress(step: str, done: int, total: int, unit: str) -> None:
    """For callers that want no progress."""


def counting(progress: Progress, step: str, total: int, unit: str) -> Callable[[int], None]:
    """Show a step at its start, and return a function that is told of each further amount that is done."""
    done = 0

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        progress(step, done, total, unit)

    advance(0)
    return advance
