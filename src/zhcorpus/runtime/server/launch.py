"""Starting the Prefect server of a data directory. Its database lives there, so all its runs show in one UI."""

import fcntl
import itertools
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
from zhcorpus.runtime.prefect_internals import PROMPT_TASK_RECORDING
from zhcorpus.runtime.server import environment
from zhcorpus.runtime.server.children import child_process

_START_SECONDS = 300
_DATABASE_BYTES = 20_000_000
_SERVICES = "PREFECT_SERVER_SERVICES"
_ALWAYS = PROMPT_TASK_RECORDING | {"PREFECT_SERVER_UI_API_URL": "/api"}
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
def claim_data_dir(data_dir: Path, on_wait: Callable[[str], None]) -> Iterator[IO[str] | str]:
    """Yield the lock that lets us start this directory's server, or the address of `zhcorpus serve` if that has it."""
    home_of(data_dir).mkdir(parents=True, exist_ok=True)
    with (home_of(data_dir) / "lock").open("a") as lock:
        for attempt in itertools.count():
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                address = _served_at(data_dir)
                if address:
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
def running_server(data_dir: Path, lock: IO[str], port: int | None = None) -> Iterator[Server]:
    """Start the server, which shares the lock until it ends. Without `port` it serves one run, and has no UI."""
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
    environment.use_own_server(data_dir, home, f"http://127.0.0.1:{bound}/api")
    shared = (listener.fileno(), lock.fileno())
    module = "zhcorpus.runtime.server.api_process"
    with (
        listener,
        child_process(module, [listener.fileno()], settings, home / "server.log", shared) as process,
    ):
        listener.close()  # Only the server has the socket now, so a request fails at once if the server dies.
        yield Server(home, bound, process)
