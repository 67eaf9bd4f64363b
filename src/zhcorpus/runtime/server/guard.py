"""Keeping other sites' pages away from a local Prefect server, whose API can run commands through a worker."""

import os
from collections.abc import Mapping

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from zhcorpus.runtime.prefect_internals import create_server_app

_LOCAL_NAMES = ("127.0.0.1", "localhost", "[::1]")


def is_allowed(method: str, path: str, headers: Mapping[str, str], other_names: tuple[str, ...] = ()) -> bool:
    """Programs send no Origin and no Sec-Fetch headers. Browsers do, and no page can forge them."""
    host = headers.get("host", "")
    host_name = host.rpartition(":")[0] or host
    if host_name not in _LOCAL_NAMES + other_names:  # Another site may have pointed its own name at 127.0.0.1.
        return False
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return False
    follows_a_link = method == "GET" and headers.get("sec-fetch-dest") == "document" and not path.startswith("/api")
    return follows_a_link or headers.get("sec-fetch-site", "none") in ("none", "same-origin")


def guarded(app: ASGIApp, other_names: tuple[str, ...]) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or is_allowed(
            scope.get("method", ""), scope["path"], Headers(scope=scope), other_names
        ):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse("This server takes no requests from other sites.", 403)(scope, receive, send)

    return guard


def prefect_server() -> ASGIApp:
    """Prefect's API and UI behind the guard. ZHCORPUS_SERVER_NAME is one more host name to accept, as in Docker."""
    return guarded(create_server_app(), tuple(os.environ.get("ZHCORPUS_SERVER_NAME", "").split()))
