"""Which failures of a task Prefect retries."""

import errno
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

from prefect import State, Task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas import TaskRun

from zhcorpus.errors import Transient, TryLater
from zhcorpus.tasks.reporting import note

P = ParamSpec("P")
R = TypeVar("R")
BACK_OFF = [1.0, 2, 4, 8, 15, 30, 60]  # seconds before each retry of a request to the dump site
# These are the errors of a disk, a network file system or a busy machine that can be gone a moment later.
_PASSING = (
    *(errno.EIO, errno.ESTALE, errno.ETIMEDOUT, errno.EAGAIN, errno.EBUSY, errno.EINTR, errno.EMFILE, errno.ENFILE),
    *(errno.ENOMEM, errno.ECONNRESET, errno.ENOTCONN, errno.ENETDOWN, errno.ENETUNREACH, errno.EHOSTDOWN),
)


def _may_pass(error: object) -> bool:
    if isinstance(error, sqlite3.OperationalError):
        return error.sqlite_errorname.startswith(("SQLITE_IOERR", "SQLITE_BUSY"))
    return isinstance(error, Transient) or (isinstance(error, OSError) and error.errno in _PASSING)


def _should_retry(task: Task[..., Any], run: TaskRun, state: State[Any]) -> bool:
    return _may_pass(state.data)


def retried_task(
    run_name: str, retries: int = 3, delays: Sequence[float] = (1, 5, 20)
) -> Callable[[Callable[P, R]], Task[P, R]]:
    """Declare a task that is retried after a failure that may pass."""

    def declare(function: Callable[P, R]) -> Task[P, R]:
        return Task(
            function,
            task_run_name=run_name,
            retries=retries,
            retry_delay_seconds=list(delays) or None,
            retry_condition_fn=_should_retry,
            cache_policy=NO_CACHE,
            persist_result=False,
        )

    return declare


class BackOff:
    """The pauses between the tries of a task that asks the dump site. Prefect's own delays would not know of progress.

    A try that brings bytes starts the pauses anew, so a slow and unreliable line never uses them up.
    """

    def __init__(self, received: Callable[[], int] = lambda: 0) -> None:
        self._received = received
        self._pauses = list(BACK_OFF)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Pause after a failure that may pass, and raise it for Prefect to retry. After the last pause, it is final."""
        before = self._received()
        try:
            yield
        except Exception as error:
            if not _may_pass(error):
                raise
            if self._received() > before:
                self._pauses = [0, *BACK_OFF]
            if not self._pauses:
                raise TryLater(str(error)) from error
            pause = max(self._pauses.pop(0), getattr(error, "retry_after", 0))
            if pause:
                note(f"{error} Waiting to try again.")
                time.sleep(pause)
            raise
