"""Processes on this machine as the task runner."""

import importlib
import multiprocessing
import os
import sys
import threading
from importlib.machinery import ModuleSpec
from typing import Any, Self

from prefect.task_runners import ProcessPoolTaskRunner

from zhcorpus.runtime import prefect_internals
from zhcorpus.runtime.run_logs import hide_tracebacks_of_explained_errors


class ProcessPool(ProcessPoolTaskRunner):
    """Each worker imports the module `preload` as it starts. That is quicker than leaving it to the first task."""

    def __init__(self, count: int | None, preload: str) -> None:
        settings = prefect_internals.packed_settings()
        super().__init__(count or _cores(), initializer=_start_worker, initargs=(settings, preload))

    def __enter__(self) -> Self:
        # A new worker would run the caller's script again, and one with no `__main__` guard would start a second run.
        # Workers need nothing from that script, and multiprocessing passes over a main module that has this spec.
        main = sys.modules["__main__"]
        self._main_spec, main.__spec__ = getattr(main, "__spec__", None), ModuleSpec("__main__", None)
        super().__enter__()
        prefect_internals.keep_ctrl_c_from_workers(self)
        return self

    def __exit__(self, *failure: Any) -> None:
        try:
            prefect_internals.stop_workers(self)
            super().__exit__(*failure)
        finally:
            sys.modules["__main__"].__spec__ = self._main_spec

    def submit(self, *arguments: Any, **options: Any) -> Any:
        with prefect_internals.settings_not_sent():
            return super().submit(*arguments, **options)


def _start_worker(settings: dict[str, Any], preload: str) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    prefect_internals.adopt_settings(settings)
    prefect_internals.raise_instead_of_exiting()
    importlib.import_module(preload)
    hide_tracebacks_of_explained_errors()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
