"""Keeping other sites' pages away from a local Prefect server, whose API can run commands through a worker."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from zhcorpus.runtime.prefect_internals import create_server_app
from zhcorpus.runtime.server import environment
from zhcorpus.runtime.server.patience import patient
from zhcorpus.runtime.server.reports import with_reports

_LOCAL_NAMES = ("127.0.0.1", "localhost", "[::1]")
_SET_BY_PROXIES = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_REFUSAL = "This server takes no requests from other sites. Behind a proxy, it needs --host-name and a password."


def is_allowed(
    method: str, path: str, headers: Mapping[str, str], other_names: tuple[str, ...] = (), has_password: bool = False
) -> bool:
    """Programs send no Origin and no Sec-Fetch headers. Browsers do, and no page can forge them."""
    host = headers.get("host", "").lower()
    host_name = re.sub(r":\d+$", "", host)
    if host_name not in _LOCAL_NAMES + other_names:  # Another site may have pointed its own name at 127.0.0.1.
        return False
    own_origins = [f"http://{host}"]
    if has_password:
        own_origins.append(f"https://{host}")
    elif any(name in headers for name in _SET_BY_PROXIES):
        return False
    if headers.get("origin", own_origins[0]) not in own_origins:
        return False
    follows_a_link = method == "GET" and headers.get("sec-fetch-dest") == "document" and not path.startswith("/api")
    return follows_a_link or headers.get("sec-fetch-site", "none") in ("none", "same-origin")


def guarded(app: ASGIApp, other_names: tuple[str, ...], has_password: bool) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or is_allowed(
            scope.get("method", ""), scope["path"], Headers(scope=scope), other_names, has_password
        ):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)

    return guard


def prefect_server() -> ASGIApp:
    """Prefect's API and UI, and our reports, behind the guard."""
    app = patient(create_server_app())
    password = os.environ.get(environment.SERVER_PASSWORD)
    if environment.DATA_DIR in os.environ:
        app = with_reports(app, Path(os.environ[environment.DATA_DIR]), password)
    return guarded(app, tuple(os.environ.get(environment.SERVER_NAME, "").lower().split()), bool(password))
