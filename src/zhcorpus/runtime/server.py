"""The Prefect server of a data directory. Its database lives there, so all runs on it show in one UI."""

import fcntl
import importlib
import itertools
import logging
import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import IO

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import require_space
from zhcorpus.runtime import environment
from zhcorpus.runtime.children import child

_START_SECONDS = 300
_DATABASE_BYTES = 20_000_000
_SERVICES = "PREFECT_SERVER_SERVICES"
_ALWAYS = {
    # With the defaults, tasks show seconds late, and a short run ends before they are recorded.
    f"{_SERVICES}_TASK_RUN_RECORDER_BATCH_SIZE": "100",
    # Prefect rounds this down to whole seconds, and at 0 its recorder spins on a core of its own.
    f"{_SERVICES}_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
    "PREFECT_SERVER_UI_API_URL": "/api",
}
_FOR_ONE_RUN = {
    "PREFECT_SERVER_UI_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    **{
        f"{_SERVICES}_{name}_ENABLED": "false"
        for name in ("SCHEDULER", "LATE_RUNS", "FOREMAN", "PAUSE_EXPIRATIONS", "TRIGGERS")
    },
}


@dataclass(frozen=True)
class Server:
    home: Path
    port: int
    process: subprocess.Popen[bytes]

    @property
    def api(self) -> str:
        return f"http://127.0.0.1:{self.port}/api"

    def wait_until_ready(self) -> None:
        """The socket is listening already, so a request waits until the server takes it up."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=_START_SECONDS)
        try:
            connection.request("GET", "/api/health")
            connection.getresponse().read()
        except (OSError, HTTPException) as error:
            raise ZhcorpusError(f"The Prefect server did not start: {self.home / 'server.log'} says why.") from error
        finally:
            connection.close()


def home_of(data_dir: Path) -> Path:
    return data_dir.absolute() / ".prefect"


def address_file(data_dir: Path) -> Path:
    """Holds the API's address while `zhcorpus serve` is up."""
    return home_of(data_dir) / "address"


@contextmanager
def claim(data_dir: Path, on_wait: Callable[[str], None]) -> Iterator[IO[str] | str]:
    """The lock that lets us start this directory's server, or the address of the one that is serving it."""
    home_of(data_dir).mkdir(parents=True, exist_ok=True)
    with (home_of(data_dir) / "lock").open("a") as lock:
        for attempt in itertools.count():
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if address := _served_at(data_dir):
                    yield address
                    return
            if attempt == 10:
                on_wait(f"Waiting for another run on {data_dir}.")
            time.sleep(0.2)
        address_file(data_dir).unlink(missing_ok=True)
        yield lock


def _served_at(data_dir: Path) -> str | None:
    try:
        return address_file(data_dir).read_text(encoding="utf-8")
    except FileNotFoundError:
        return None


@contextmanager
def started(data_dir: Path, lock: IO[str], port: int | None = None) -> Iterator[Server]:
    """Without a port, the server is for one run: any port, and no UI. It holds the lock until it has ended."""
    home = home_of(data_dir)
    require_space(home, _DATABASE_BYTES)
    try:
        listener = socket.create_server(("127.0.0.1", port or 0))
    except OSError as error:
        raise ZhcorpusError(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0)}): choose another --port."
        ) from error
    settings = _ALWAYS | (_FOR_ONE_RUN if port is None else {"PREFECT_UI_STATIC_DIRECTORY": str(home / "ui")})
    bound = listener.getsockname()[1]
    os.environ.update(PREFECT_HOME=str(home), PREFECT_API_URL=f"http://127.0.0.1:{bound}/api")
    shared = (listener.fileno(), lock.fileno())
    with (
        listener,
        child("zhcorpus.runtime.server_process", shared[:1], settings, home / "server.log", shared) as process,
    ):
        listener.close()  # so that a request fails at once if the server dies
        yield Server(home, bound, process)


@contextmanager
def prefect_api(data_dir: Path, on_wait: Callable[[str], None], preload: str) -> Iterator[None]:
    """Point Prefect at the user's API, else at the server of this data directory, which is started if need be.

    Prefect must not have been imported yet. The module `preload` is imported while the server starts.
    """
    environment.prepare()
    if environment.configured_api():
        with _session(preload):
            yield
        return
    # A local server that is gone stays gone. With Prefect's five retries, a run takes seven minutes to give it up.
    os.environ.setdefault("PREFECT_CLIENT_MAX_RETRIES", "2")
    with claim(data_dir, on_wait) as claimed:
        if isinstance(claimed, str):
            os.environ.update(PREFECT_HOME=str(home_of(data_dir)), PREFECT_API_URL=claimed)
            with _session(preload):
                yield
            return
        environment.skip_certificates(home_of(data_dir))
        with started(data_dir, claimed) as server, _session(preload, server):
            yield


@contextmanager
def _session(preload: str, own: Server | None = None) -> Iterator[None]:
    # The terminal has its own report, and needs no line for each event or log that a dead server misses.
    for level in ("HANDLERS_CONSOLE_LEVEL", "INTERNAL_LEVEL"):
        os.environ.setdefault(f"PREFECT_LOGGING_{level}", "CRITICAL")
    logging.raiseExceptions = False
    with environment.importing():
        importlib.import_module(preload)
    from zhcorpus.runtime import api

    if own:
        own.wait_until_ready()
        api.close_dead_runs()
    else:
        api.check_reachable()
    with api.session():
        yield
