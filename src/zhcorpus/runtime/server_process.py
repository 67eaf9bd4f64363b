"""The process of a Prefect server, behind the guard. Its argument is the descriptor of a listening socket."""

import os
import socket
import sys
from types import SimpleNamespace

from zhcorpus.runtime.children import follow_parent
from zhcorpus.runtime.environment import importing


def main() -> None:
    running = SimpleNamespace(stop=lambda: os._exit(0))  # until there is something to stop in good order
    follow_parent(lambda: running.stop())

    with importing():
        import uvicorn

        from zhcorpus.runtime.guard import prefect_server

        app = prefect_server()
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    running.stop = lambda: setattr(server, "should_exit", True)
    server.run(sockets=[socket.socket(fileno=int(sys.argv[1]))])
    os._exit(not server.started)  # all is written, and taking the interpreter down costs a second


if __name__ == "__main__":
    main()
