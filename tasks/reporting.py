"""Progress and notes, for the Prefect UI and for the terminal."""

import contextvars
import threading
import time
from collections.abc import Sequence
from typing import TypeVar
from uuid import UUID

from prefect import get_run_logger
from prefect.artifacts import create_progress_artifact, update_progress_artifact
from prefect.futures import PrefectFuture, as_completed

from zhcorpus.io.progress import counting, watchers

_Result = TypeVar("_Result")
_UPDATE_SECONDS = 3


def note(message: str) -> None:
    get_run_logger().warning(message)
    for watcher in watchers:
        watcher.note(message)


def results(step: str, futures: Sequence[PrefectFuture[_Result]]) -> list[_Result]:
    """Wait for the tasks of a step, with a bar. Raise as soon as one has failed."""
    advance = counting(RunProgress(), step, len(futures), "shards")
    for future in as_completed(list(futures)):
        future.result()
        advance(1)
    return [future.result() for future in futures]


class RunProgress:
    """A `Progress` that any thread may call. A step gets its bar in the UI once it has lasted a moment."""

    def __init__(self) -> None:
        self._context, self._lock = contextvars.copy_context(), threading.Lock()
        self._updated: dict[str, float] = {}
        self._bars: dict[str, UUID] = {}

    def __call__(self, step: str, done: int, total: int, unit: str) -> None:
        for watcher in watchers:
            watcher.progress(step, done, total, unit)
        with self._lock:
            now = time.monotonic()
            last_shown = self._updated.setdefault(step, now)
            is_due = now - last_shown > _UPDATE_SECONDS or done == total
            if total and is_due:
                self._updated[step] = now
                self._context.run(self._show, step, min(100 * done / total, 100.0))

    def _show(self, step: str, percent: float) -> None:
        if step in self._bars:
            update_progress_artifact(self._bars[step], percent, description=step)
        else:
            self._bars[step] = create_progress_artifact(percent, description=step)  # type: ignore[assignment]
