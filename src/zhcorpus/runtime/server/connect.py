"""Choosing the Prefect API that a command's flow reports to."""

import importlib
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from zhcorpus.runtime import prefect_internals
from zhcorpus.runtime.imports import without_garbage_collection
from zhcorpus.runtime.server import environment
from zhcorpus.runtime.server.launch import Server, claim_data_dir, home_of, running_server

Beside = Callable[[], AbstractContextManager[None]]


@contextmanager
def prefect_api(
    data_dir: Path, on_wait: Callable[[str], None], preload: str, beside: Beside = nullcontext
) -> Iterator[None]:
    """Point Prefect at the user's API, or else at the server of this data directory, which is started if need be.

    Prefect must not have been imported yet. The module `preload` is imported while the server starts. Then
    the block of `beside` is entered, and it is left at the end.
    """
    environment.prepare()
    if environment.configured_api():
        with _connected(preload, beside):
            yield
        return
    # A local server that has died does not come back. With Prefect's five retries, a run would wait seven minutes.
    os.environ.setdefault("PREFECT_CLIENT_MAX_RETRIES", "2")
    with claim_data_dir(data_dir, on_wait) as lock_or_address:
        if isinstance(lock_or_address, str):
            environment.use_own_server(data_dir, home_of(data_dir), lock_or_address)
            with _connected(preload, beside):
                yield
            return
        prefect_internals.load_only_one_certificate(home_of(data_dir))
        with running_server(data_dir, lock_or_address) as server, _connected(preload, beside, server):
            yield


@contextmanager
def _connected(preload: str, beside: Beside, own_server: Server | None = None) -> Iterator[None]:
    # The command shows its own progress and errors. Prefect would add a line for each event that a dead server misses.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    os.environ.setdefault("PREFECT_LOGGING_INTERNAL_LEVEL", "CRITICAL")
    logging.raiseExceptions = False
    with without_garbage_collection():
        importlib.import_module(preload)
    from zhcorpus.runtime.server import client

    with beside():
        if own_server:
            own_server.wait_until_ready()
            client.close_dead_runs()
        else:
            client.check_reachable()
        with client.reporting_to_server():
            yield
