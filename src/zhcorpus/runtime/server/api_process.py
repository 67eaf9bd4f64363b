"""The process of a Prefect server, behind the guard. Its argument is the descriptor of a listening socket."""

import os
import re
import socket
import sys
from types import SimpleNamespace

from zhcorpus.runtime.imports import without_garbage_collection
from zhcorpus.runtime.server.children import follow_parent


def _name_the_database() -> None:
    """Prefect puts its home folder into an address as it is, where a `?` or a `%` means something else."""
    from sqlalchemy import URL

    is_chosen = any(re.fullmatch("PREFECT_.*DATABASE_(CONNECTION_URL|DRIVER)", name) for name in os.environ)
    if re.search("[?%]", os.environ["PREFECT_HOME"]) and not is_chosen:
        address = URL.create("sqlite+aiosqlite", database=f"{os.environ['PREFECT_HOME']}/prefect.db")
        os.environ["PREFECT_SERVER_DATABASE_CONNECTION_URL"] = address.render_as_string()


def main() -> None:
    running = SimpleNamespace(stop=lambda: os._exit(0))  # Until the server exists, stopping is just exiting.
    follow_parent(lambda: running.stop())

    with without_garbage_collection():
        _name_the_database()
        import uvicorn

        from zhcorpus.runtime.server.guard import prefect_server

        app = prefect_server()
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    running.stop = lambda: setattr(server, "should_exit", True)
    server.run(sockets=[socket.socket(fileno=int(sys.argv[1]))])
    os._exit(not server.started)  # Everything is written by now, and a normal exit would take a second longer.


if __name__ == "__main__":
    main()
