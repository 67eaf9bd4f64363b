"""The process of a Prefect server, behind the guard. Its argument is the descriptor of a listening socket."""

import os
import socket
import sys
from types import SimpleNamespace

from zhcorpus.runtime.imports import without_garbage_collection
from zhcorpus.runtime.server.children import follow_parent
from zhcorpus.runtime.server.database import prepare_database


def main() -> None:
    running = SimpleNamespace(stop=lambda: os._exit(0))  # Until the server exists, stopping is just exiting.
    follow_parent(lambda: running.stop())

    with without_garbage_collection():
        prepare_database()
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
