"""`zhcorpus serve`: a server, a worker and the deployment, until it is told to stop."""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import write_text
from zhcorpus.runtime.server import environment
from zhcorpus.runtime.server.children import child_process
from zhcorpus.runtime.server.launch import address_file, claim_data_dir, running_server

if TYPE_CHECKING:
    from prefect import Flow

_WORKER = {"PREFECT_WORKER_QUERY_SECONDS": "2", "PREFECT_WORKER_PREFETCH_SECONDS": "2"}


def serve(
    data_dir: Path,
    port: int,
    host_name: str | None,
    load_flow: Callable[[], "Flow[..., Any]"],
    parameters: dict[str, Any],
    on_ready: Callable[[str, list[str]], None],
    on_wait: Callable[[str], None],
) -> None:
    """Serve until an exception, such as KeyboardInterrupt. `on_ready` is given the API's address, and some notes.

    `load_flow` imports the flow to deploy. It is called only once the environment is ready for Prefect's import.
    """
    environment.prepare()
    _accept_host_name(host_name or os.environ.get(environment.SERVER_NAME))
    with claim_data_dir(data_dir, on_wait) as lock_or_address:
        if isinstance(lock_or_address, str):
            raise ZhcorpusError(f"{data_dir} is being served already, at {lock_or_address.removesuffix('/api')}.")
        with running_server(data_dir, lock_or_address, port) as server:
            from zhcorpus.runtime.server import client, deployment

            flow = load_flow()
            server.wait_until_ready()
            client.close_dead_runs()
            notes = deployment.register(flow, data_dir, parameters)
            log = server.home / "worker.log"
            with child_process(
                "zhcorpus.runtime.server.worker_process", [deployment.WORK_POOL], _WORKER, log
            ) as worker:
                try:
                    write_text(address_file(data_dir), server.api)
                    on_ready(server.api, notes)
                    while worker.poll() is None and server.process.poll() is None:
                        time.sleep(0.5)
                finally:
                    address_file(data_dir).unlink(missing_ok=True)
    ended = "worker" if server.process.returncode == 0 else "server"
    raise ZhcorpusError(f"The Prefect {ended} ended: {server.home / ended}.log says why.")


def _accept_host_name(name: str | None) -> None:
    """Whoever reaches the API can run commands on this machine, so a public name needs a password."""
    if not name:
        return
    if not re.fullmatch(r"(?a)[\w.-]+(?: [\w.-]+)*", name):
        raise ZhcorpusError(f"--host-name is {name!r}: give only the name, such as corpus.example.org.")
    if not re.fullmatch("[^:]+:.+", environment.password() or ""):
        raise ZhcorpusError(f"--host-name needs a password: set {environment.SERVER_PASSWORD} to user:password.")
    os.environ[environment.SERVER_NAME] = name
