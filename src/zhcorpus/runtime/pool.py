"""Processes on this machine as the task runner."""

import importlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

import prefect.engine
from prefect.context import SettingsContext, get_settings_context
from prefect.task_runners import ProcessPoolTaskRunner

from zhcorpus.errors import ZhcorpusError
from zhcorpus.runtime.environment import importing


class Pool(ProcessPoolTaskRunner):
    """Its workers get Prefect's settings once. Sent along with each task, they cost 0.1 s to pack and unpack."""

    def __init__(self, count: int | None) -> None:
        super().__init__(count or _cores(), initializer=_start_worker, initargs=(get_settings_context().serialize(),))

    def submit(self, *arguments: Any, **options: Any) -> Any:
        with _NotSent.model_construct(**dict(get_settings_context())):
            return super().submit(*arguments, **options)


class _NotSent(SettingsContext):
    def serialize(self, include_secrets: bool = True) -> dict[str, Any]:
        return {}


def _start_worker(settings: dict[str, Any]) -> None:
    """Ctrl-C is the parent's business, and a worker never outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    SettingsContext(**settings).__enter__()
    prefect.engine.handle_engine_signals = _fail_without_exit
    with importing():
        importlib.import_module("zhcorpus.flows.corpus")  # which the first task would, to restore its context


@contextmanager
def _fail_without_exit(flow_run_id: UUID | None = None) -> Iterator[None]:
    """Prefect's own handler raises SystemExit, say when the server is gone. Its pool then waits for that task forever.

    A task's ordinary errors do not pass here: they travel in its state.
    """
    try:
        yield
    except BaseException as error:
        raise ZhcorpusError(f"A worker failed with {error!r}: run again; finished work is kept.") from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
