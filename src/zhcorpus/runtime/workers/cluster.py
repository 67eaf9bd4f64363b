"""Giving a flow's `DaskTaskRunner` its cluster: the user's, or a private one on this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dask.config
from distributed import Client, KilledWorker, Security
from prefect.context import FlowRunContext
from prefect.settings import PREFECT_API_URL, temporary_settings
from prefect_dask import DaskTaskRunner

from zhcorpus.errors import ZhcorpusError
from zhcorpus.runtime.run_logs import hide_tracebacks_of_explained_errors
from zhcorpus.runtime.server.children import child_process
from zhcorpus.runtime.server.client import send_pending_events_and_logs
from zhcorpus.runtime.server.home import Home
from zhcorpus.runtime.workers import local
from zhcorpus.runtime.workers.users_cluster import users_cluster
from zhcorpus.settings import Settings

_SMALL_DUMP_BYTES = 2_000_000  # Such a dump is done before a process could start, so its worker is a thread.
_SEND_SECONDS = 5


@contextmanager
def dask_workers(settings: Settings, dump_bytes: int, folder: Path) -> Iterator[None]:
    """Run the tasks that a flow submits in this block on a cluster whose workers can write to `folder`."""
    run = FlowRunContext.get()
    if not (run and isinstance(run.task_runner, DaskTaskRunner)):  # The caller has given the flow another runner.
        yield
        return
    if settings.dask:
        default_client = users_cluster(settings.dask, folder)
    elif dump_bytes < _SMALL_DUMP_BYTES and not settings.workers:
        default_client = _thread_cluster()
    else:
        default_client = private_cluster(settings.workers, Home(settings.data_dir).folder / "workers.log")
    # With no API set up, Prefect starts a temporary server. Workers get its address, or each would start one more.
    with temporary_settings(set_defaults={PREFECT_API_URL: str(run.client.api_url)}), default_client:
        runners_client = run.task_runner.client  # It connects to the cluster of Dask's default client.
        runners_client.run(hide_tracebacks_of_explained_errors)
        try:
            yield
        except KilledWorker as error:
            raise ZhcorpusError("Workers keep being killed, probably for memory: try fewer --workers.") from error
        finally:
            runners_client.close()


@contextmanager
def _thread_cluster() -> Iterator[Client]:
    with local.cluster(workers=1, processes=False) as cluster, Client(cluster) as client:
        yield client


@contextmanager
def private_cluster(workers: int | None, log: Path) -> Iterator[Client]:
    """Start worker processes, by default one a core. Their ports answer only to a TLS key that is made for this run.

    They belong to a child process, so Ctrl-C does not reach them, and they end with this one however it ends.
    """
    security = Security.temporary()
    tls = {"require-encryption": True, "tls.ca-file": security.tls_ca_file}
    for role in "scheduler", "worker", "client":
        tls |= {f"tls.{role}.cert": security.tls_client_cert, f"tls.{role}.key": security.tls_client_key}
    config = {f"distributed.comm.{name}": value for name, value in tls.items()}
    environment = {f"DASK_{name.upper().replace('.', '__').replace('-', '_')}": str(config[name]) for name in config}
    log.parent.mkdir(parents=True, exist_ok=True)
    reading, writing = os.pipe()
    with (
        os.fdopen(reading) as announcement,
        child_process(local.__name__, [workers or 0, writing], environment, log, share=[writing]),
        dask.config.set(config),
    ):
        os.close(writing)
        address = announcement.readline().strip()
        if not address:
            raise ZhcorpusError(f"The workers did not start: {log} says why.")
        with Client(address) as client:
            try:
                yield client
            finally:
                client.run(send_pending_events_and_logs, _SEND_SECONDS, on_error="ignore")
