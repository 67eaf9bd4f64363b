"""Prefect's server as we run it. Its API can run commands, so it has a password, and refuses other sites' pages."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from zhcorpus.runtime.server.environment import DATA_DIR, SERVER_NAME, SERVER_PASSWORD
from zhcorpus.runtime.server.home import Home
from zhcorpus.runtime.server.reports import PREFIX, report_response
from zhcorpus.runtime.server.retrying import retry_on_503

_REFUSAL = "This server takes no requests from other sites. Behind a proxy, it needs --host-name."


def is_allowed(path: str, headers: Mapping[str, str], other_names: Sequence[str] = ()) -> bool:
    """Tell whether a program or one of our own pages sent a request. No page can forge the headers that say so."""
    host = headers.get("host", "").lower()
    if re.sub(r":\d+$", "", host) not in ("127.0.0.1", "localhost", "[::1]", *other_names):
        return False  # Another site may have pointed its own name at 127.0.0.1.
    if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
        return False
    follows_a_link = headers.get("sec-fetch-dest") == "document" and not path.startswith("/api")
    return follows_a_link or headers.get("sec-fetch-site", "none") in ("none", "same-origin")


def prefect_server() -> ASGIApp:
    """Make the application: Prefect's API and UI, and our reports. Prefect must not have been imported yet.

    `prefect server start` has no way to put anything before its application, so we make that ourselves.
    """
    home = Home(Path(os.environ[DATA_DIR]))
    home.make_private()
    password = os.environ[SERVER_PASSWORD] = home.password()
    other_names = os.environ.get(SERVER_NAME, "").lower().split()
    from prefect.server.api.server import create_app
    from prefect.settings import get_current_settings

    if not get_current_settings().server.api.auth_string:
        raise RuntimeError("Prefect was imported before its password was set.")
    prefect = retry_on_503(create_app(final=True))

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        app = prefect
        if scope["type"] != "lifespan" and not is_allowed(scope["path"], Headers(scope=scope), other_names):
            app = PlainTextResponse(_REFUSAL, 403)
        elif scope["type"] == "http" and scope["path"].startswith(PREFIX):
            app = report_response(scope, home.data_dir, password)
        await app(scope, receive, send)

    return guard
