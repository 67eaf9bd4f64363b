"""A Dask cluster on this machine, for one run. Its scheduler is in the run's own process."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dask.config
from distributed import Client, LocalCluster, Security

from zhcorpus.errors import ZhcorpusError
from zhcorpus.runtime.server.children import child_process
from zhcorpus.runtime.server.client import send_pending_events_and_logs
from zhcorpus.runtime.workers import worker_processes

_SEND_SECONDS = 5
_CONFIG: dict[str, object] = {
    # The scheduler and each worker always listen for HTTP, with no password. With no routes, they answer only 404.
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # Dask's tuning of malloc and its sampling profiler suit arrays, and slow down code that makes many small strings.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    "distributed.worker.profile.enabled": False,
    # Each process would wake 50 times a second, and ask the system for figures twice, for a dashboard that is off.
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "60s",
}


@contextmanager
def _scheduler(threads: int) -> Iterator[Client]:
    """Start a scheduler whose ports answer only to a TLS key that is made for it, and connect to it."""
    with (
        dask.config.set(_CONFIG),
        LocalCluster(
            n_workers=threads,
            processes=False,
            threads_per_worker=1,
            memory_limit=None,
            security=Security.temporary(),
            protocol="tls",
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # or it would take Dask's usual port, 8787
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@contextmanager
def cluster_of_one_thread() -> Iterator[Client]:
    with _scheduler(threads=1) as client:
        yield client


@contextmanager
def cluster_of_processes(count: int, log: Path) -> Iterator[Client]:
    """Start worker processes. They belong to a child, so Ctrl-C does not reach them, and they never outlive us."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with _scheduler(threads=0) as client:
        command = ["worker", client.scheduler.address, "--nworkers", count, "--nthreads", 1, "--memory-limit", 0]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with child_process(worker_processes.__name__, command, _environment(client.security), log) as process:
            while len(client.nthreads()) < count:
                if process.poll() is not None:
                    raise ZhcorpusError(f"The workers did not start: {log} says why.")
                time.sleep(0.05)
            try:
                yield client
            finally:
                client.run(send_pending_events_and_logs, _SEND_SECONDS, on_error="ignore")


def _environment(security: Security) -> dict[str, str]:
    """Return Dask's configuration for a worker. Other users cannot read a process's environment."""
    config = _CONFIG | {
        "distributed.comm.require-encryption": True,
        "distributed.comm.tls.ca-file": security.tls_ca_file,
        "distributed.comm.tls.worker.cert": security.tls_worker_cert,
        "distributed.comm.tls.worker.key": security.tls_worker_key,
    }
    return {"DASK_INTERNAL_INHERIT_CONFIG": dask.config.serialize(config)}
