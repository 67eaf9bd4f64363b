"""A pool of worker processes for a command that runs without Prefect."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager

from zhcorpus.errors import ZhcorpusError


def core_count() -> int:
    """Count the cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def worker_pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    """Start the workers at once. Ctrl-C is ours to act on, and they never outlive this block."""
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _end_with_parent) as pool:
        try:
            # A process inherits the blocked signals of the thread that starts it.
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            try:
                for _ in range(workers):
                    pool.submit(int)  # The pool starts a process only when it has a job for it.
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
            yield pool
        except BaseException as error:  # The pool would wait for the jobs that are under way.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            if isinstance(error, BrokenProcessPool):
                raise ZhcorpusError("A worker was killed, probably for memory: try fewer --workers.") from error
            raise


def _end_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
