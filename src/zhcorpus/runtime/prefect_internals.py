"""Everything that relies on parts of Prefect that are not its public interface, each with its reason.

Each has a test in tests/runtime/test_prefect_internals.py that fails if Prefect changes what it relies on. Those tests
must pass before the cap on Prefect's version in pyproject.toml is raised.

Prefect is imported inside the functions, because some of this is needed before Prefect may be imported.
"""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any
from uuid import UUID

from zhcorpus.errors import ZhcorpusError

if TYPE_CHECKING:
    from prefect.context import SettingsContext
    from prefect.task_runners import ProcessPoolTaskRunner


def keep_ctrl_c_from_workers(pool: "ProcessPoolTaskRunner") -> None:
    """A terminal sends Ctrl-C to the workers too. Only the parent should act on it, by ending them.

    A worker imports Prefect before it runs any code of ours, so it cannot protect itself in time. But a process
    inherits the blocked signals of the thread that starts it, and the threads of this executor start the workers.
    """
    pool._resolver_executor = ThreadPoolExecutor(
        pool._max_workers, initializer=signal.pthread_sigmask, initargs=(signal.SIG_BLOCK, [signal.SIGINT])
    )


def start_workers(pool: "ProcessPoolTaskRunner", at_most: int) -> None:
    """A pool starts a worker only when it has a job for it. These jobs bypass Prefect, so the UI shows no task.

    They are handed over by the same threads as tasks are, which `keep_ctrl_c_from_workers` relies on.
    """
    if pool._executor and pool._resolver_executor:
        for _ in range(min(at_most, pool._max_workers)):
            pool._resolver_executor.submit(pool._executor.submit, os.getpid).result()


def stop_workers(pool: "ProcessPoolTaskRunner") -> None:
    """Wait until the workers have ended, and then free the lock of the queue that carries their events and logs.

    A worker that is killed while it sends leaves that lock taken. Prefect needs the lock to close the queue, and our
    process would wait for it forever as it exits.
    """
    if pool._executor and pool._subprocess_message_queue:
        pool._executor.shutdown(wait=True, cancel_futures=True)
        lock = pool._subprocess_message_queue._wlock
        lock.acquire(block=False)  # After this it is taken in either case, and only a taken lock can be released.
        lock.release()


def packed_settings() -> dict[str, Any]:
    """Prefect's current settings, for `adopt_settings` in a worker.

    With no API set up, Prefect starts a temporary server. Workers get its address, or each would start one more.
    """
    from prefect.context import FlowRunContext, get_settings_context
    from prefect.settings import PREFECT_API_URL, temporary_settings

    run = FlowRunContext.get()
    with temporary_settings(set_defaults={PREFECT_API_URL: str(run.client.api_url)} if run else {}):
        return get_settings_context().serialize()


def adopt_settings(packed: dict[str, Any]) -> None:
    """Use these settings for the rest of this process's life."""
    from prefect.context import SettingsContext

    SettingsContext(**packed).__enter__()


@contextmanager
def settings_not_sent() -> Iterator[None]:
    """A task that is submitted in this block goes to its worker without Prefect's settings.

    Prefect would send them with each task, and they take 0.1 s to pack and unpack. Our workers adopt them once instead.
    """
    from prefect.context import get_settings_context

    with _unsent_settings_class().model_construct(**dict(get_settings_context())):
        yield


@cache
def _unsent_settings_class() -> type["SettingsContext"]:
    from prefect.context import SettingsContext

    class UnsentSettings(SettingsContext):
        def serialize(self, include_secrets: bool = True) -> dict[str, Any]:
            return {}

    return UnsentSettings


def raise_instead_of_exiting() -> None:
    """In a pool's worker, replace the handler that Prefect puts around each task.

    Prefect's handler raises SystemExit, for example when the server is gone, and the pool then waits for that task
    forever. Ours raises an ordinary error. A task's own errors are returned in its state, and do not come here.
    """
    import prefect.engine

    prefect.engine.handle_engine_signals = _as_ordinary_error


@contextmanager
def _as_ordinary_error(flow_run_id: UUID | None = None) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        raise ZhcorpusError(f"A worker failed with {error!r}: run again; finished work is kept.") from error
