"""Everything that relies on parts of Prefect that are not its public interface, each with its reason.

Each has a test in tests/runtime/test_prefect_internals.py that fails if Prefect changes what it relies on. Those tests
must pass before the cap on Prefect's version in pyproject.toml is raised.

Prefect is imported inside the functions, because some of this is needed before Prefect may be imported.
"""

import asyncio
import logging
import os
import signal
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import UUID

import certifi

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import write_text

if TYPE_CHECKING:
    from prefect.context import SettingsContext
    from prefect.task_runners import ProcessPoolTaskRunner
    from starlette.types import ASGIApp

# With its defaults, the server records tasks seconds late, and a short run ends before they are recorded.
# The interval must not be less than 1: Prefect rounds it down to whole seconds, and at 0 it keeps a core busy.
PROMPT_TASK_RECORDING = {
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "100",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
}
_ADJECTIVES_OF_THE_FORM = (
    *("Awesome", "Ergonomic", "Fantastic", "Generic", "Gorgeous", "Handcrafted", "Handmade", "Incredible"),
    *("Intelligent", "Licensed", "Practical", "Refined", "Rustic", "Sleek", "Small", "Tasty", "Unbranded"),
)


def create_server_app() -> "ASGIApp":
    """Prefect's API and UI as an application. `prefect server start` offers no way to put our guard in front."""
    from prefect.server.api.server import create_app

    return create_app(final=True)


def create_database() -> None:
    """Run the migrations now. The server would run them as it starts, but it also starts to fill the database then."""
    from prefect.server.database import provide_database_interface

    asyncio.run(provide_database_interface().create_db())


def load_only_one_certificate(home: Path) -> None:
    """Prefect makes a client for each task, and each client loads all root certificates, which takes 70 ms.

    Our own server speaks plain HTTP and needs none. Prefect refuses an empty list, so it is given a list of one.
    """
    first, end, _ = certifi.contents().partition("-----END CERTIFICATE-----\n")
    path = home / "one-certificate.pem"
    write_text(path, first + end)
    os.environ["PREFECT_API_SSL_CERT_FILE"] = str(path)


def send_pending_events_and_logs(timeout: float) -> None:
    """Prefect sends task states and logs from background threads. What is pending when our server stops is lost."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all(timeout=timeout)
    APILogWorker.drain_all(timeout=timeout)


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


def is_made_up_name(name: str) -> bool:
    """Whether Prefect has made a run's name up: `brave-otter` in the server, or `Rustic-Otter` in the UI's form.

    Nothing records where a name came from, so it is told by its words. The server takes those from `coolname`.
    """
    adjective, _, animal = name.partition("-")
    if adjective in _ADJECTIVES_OF_THE_FORM:
        return animal[:1].isupper()
    return adjective in _coolname_words("adj_any") and animal in _coolname_words("subj")


def _coolname_words(group: str) -> set[str]:
    from coolname.data import config

    lists: Any = config
    return {word for name in lists[group]["lists"] for word in lists[name]["words"]}


def log_our_errors_without_tracebacks() -> None:
    """Prefect logs a traceback at the task, at the flow and at its engine. Our errors need only their sentence."""
    for name in ("prefect.task_runs", "prefect.flow_runs"):
        logging.getLogger(name).addFilter(_without_traceback)


def _without_traceback(record: logging.LogRecord) -> bool:
    if not (record.exc_info and isinstance(record.exc_info[1], ZhcorpusError)):
        return True
    record.exc_info = None
    return not record.getMessage().startswith("Engine execution exited with unexpected exception")
