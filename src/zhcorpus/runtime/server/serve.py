"""`zhcorpus serve`: a server, a worker and the deployment, until it is told to stop."""

import os
import re
import time
from collections.abc import Callable
from typing import Any

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import write_text
from zhcorpus.runtime.server import environment
from zhcorpus.runtime.server.children import child_process
from zhcorpus.runtime.server.home import Home
from zhcorpus.runtime.server.launch import running_server

WORKER_SETTINGS = {"PREFECT_WORKER_QUERY_SECONDS": "2", "PREFECT_WORKER_PREFETCH_SECONDS": "2"}


def serve(
    home: Home,
    port: int,
    host_name: str | None,
    parameters: dict[str, Any],
    on_ready: Callable[[list[str]], None],
    on_wait: Callable[[str], None],
) -> None:
    """Serve until an exception, such as KeyboardInterrupt. `on_ready` is given what the user should be told."""
    environment.prepare()
    if host_name:
        if not re.fullmatch(r"(?a)[\w.-]+(?: [\w.-]+)*", host_name):
            raise ZhcorpusError(f"--host-name is {host_name!r}: give only the name, such as corpus.example.org.")
        os.environ[environment.SERVER_NAME] = host_name
    with home.claim(on_wait) as lock_or_api:
        if isinstance(lock_or_api, str):
            raise ZhcorpusError(f"{home.data_dir} is being served already, at {lock_or_api.removesuffix('/api')}.")
        with running_server(home, lock_or_api, port) as server:
            from zhcorpus.runtime.server import deployment

            notes = deployment.register(home.data_dir, parameters)
            module, log = "zhcorpus.runtime.server.worker_process", home.folder / "worker.log"
            with child_process(module, [deployment.WORK_POOL], WORKER_SETTINGS, log) as worker:
                try:
                    write_text(home.address_file, os.environ["PREFECT_API_URL"])
                    on_ready(notes)
                    while worker.poll() is None and server.poll() is None:
                        time.sleep(0.5)
                finally:
                    home.address_file.unlink(missing_ok=True)
                ended = "worker" if server.poll() is None else "server"
                raise ZhcorpusError(f"The Prefect {ended} ended: {home.folder / ended}.log says why.")
