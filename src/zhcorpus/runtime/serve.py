"""`zhcorpus serve`: a server, a worker and the deployment, until it is told to stop."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import write_text
from zhcorpus.runtime import environment
from zhcorpus.runtime.children import child
from zhcorpus.runtime.server import address_file, claim, started

_WORKER = {"PREFECT_WORKER_QUERY_SECONDS": "2", "PREFECT_WORKER_PREFETCH_SECONDS": "2"}


def serve(
    data_dir: Path,
    port: int,
    parameters: dict[str, Any],
    on_ready: Callable[[str], None],
    on_wait: Callable[[str], None],
) -> None:
    """Ends only by an exception, such as KeyboardInterrupt. `on_ready` is given the API's address."""
    environment.prepare()
    with claim(data_dir, on_wait) as claimed:
        if isinstance(claimed, str):
            raise ZhcorpusError(f"{data_dir} is being served already, at {claimed.removesuffix('/api')}.")
        with started(data_dir, claimed, port) as server:
            from zhcorpus.runtime import api, deployment

            server.wait_until_ready()
            api.close_dead_runs()
            deployment.register(parameters | {"data_dir": str(data_dir.absolute())})
            log = server.home / "worker.log"
            with child("zhcorpus.runtime.worker_process", [deployment.WORK_POOL], _WORKER, log) as worker:
                try:
                    write_text(address_file(data_dir), server.api)
                    on_ready(server.api)
                    while worker.poll() is None and server.process.poll() is None:
                        time.sleep(0.5)
                finally:
                    address_file(data_dir).unlink(missing_ok=True)
    ended = "worker" if server.process.returncode == 0 else "server"
    raise ZhcorpusError(f"The Prefect {ended} ended: {server.home / ended}.log says why.")
