"""A Dask cluster on this machine. As a program, it takes the number of workers and a descriptor for its address."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import dask.config
from dask.system import CPU_COUNT
from distributed import LocalCluster

from zhcorpus.runtime.server.children import follow_parent

_CONFIG = {
    # The scheduler and each worker always listen for HTTP, with no password. With no routes, they answer only 404.
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # Dask's tuning of malloc and its sampling profiler suit arrays, and slow down code that makes many small strings.
    "distributed.nanny.pre-spawn-environ": {},
    "distributed.worker.profile.enabled": False,
}


@contextmanager
def cluster(workers: int, processes: bool) -> Iterator[LocalCluster]:
    """Start workers that run one task at a time. One that is killed is replaced, and its task runs again."""
    with (
        dask.config.set(_CONFIG),
        LocalCluster(
            n_workers=workers,
            processes=processes,
            threads_per_worker=1,
            memory_limit=None,
            protocol="tls" if processes else "inproc",
            host="127.0.0.1" if processes else None,
            dashboard_address=None,
            silence_logs=logging.WARNING if processes else logging.CRITICAL,
        ) as running,
    ):
        yield running


def _main(workers: int, announcement: int) -> None:
    follow_parent(lambda: os.killpg(0, signal.SIGKILL))
    with cluster(workers or CPU_COUNT, processes=True) as running:
        os.write(announcement, f"{running.scheduler_address}\n".encode())
        threading.Event().wait()


if __name__ == "__main__":
    _main(*map(int, sys.argv[1:]))
