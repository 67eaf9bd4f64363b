"""What all tasks share: how they are declared, retried, called and cached."""

import errno
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from prefect import State, Task, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed

from zhcorpus.errors import Transient
from zhcorpus.steps import cache

RETRY_SECONDS = [1, 5, 20]
# These are the errors of a disk, a network file system or a busy machine that can be gone a moment later.
_PASSING = (
    *(errno.EIO, errno.ESTALE, errno.ETIMEDOUT, errno.EAGAIN, errno.EBUSY, errno.EINTR, errno.EMFILE, errno.ENFILE),
    *(errno.ENOMEM, errno.ECONNRESET, errno.ENOTCONN, errno.ENETDOWN, errno.ENETUNREACH, errno.EHOSTDOWN),
)


def _may_pass(_task: Any, _run: Any, state: State[Any]) -> bool:
    error = state.data
    if isinstance(error, sqlite3.OperationalError):
        return error.sqlite_errorname.startswith(("SQLITE_IOERR", "SQLITE_BUSY"))
    return isinstance(error, Transient) or (isinstance(error, OSError) and error.errno in _PASSING)


# Prefect's own cache is off, because it does not look at files: it would report Cached after an input has changed or
# an output was deleted. steps/cache.py decides instead, and `cached` tells Prefect the outcome.
step = partial(
    task,
    cache_policy=NO_CACHE,
    persist_result=False,
    retries=len(RETRY_SECONDS),
    retry_delay_seconds=RETRY_SECONDS,
    retry_condition_fn=_may_pass,
)


def cached(folder: Path, write: Callable[[Path], cache.Summary]) -> Any:
    """A task's return value: its `StepOutput`, in a state named Cached if that was there already."""
    output = cache.load(folder)
    return Completed(name="Cached", data=output) if output else cache.build(folder, write)


def run(declared: Task[Any, Any], **parameters: Any) -> cache.StepOutput:
    """Run a cached task in this process."""
    output: cache.StepOutput = declared(**parameters, return_state=True).result()
    return output
