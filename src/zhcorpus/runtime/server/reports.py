"""Serving each release's report beside the Prefect UI. A browser does not follow a link from there to a local file."""

import base64
import hmac
import os
import re
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from zhcorpus.dump.source import WIKI_NAME
from zhcorpus.release.links import RELEASE_NAME
from zhcorpus.runtime.server.environment import DATA_DIR

_PREFIX = "/reports/"
_ADDRESS = re.compile(f"{_PREFIX}({WIKI_NAME.pattern}/{RELEASE_NAME.pattern})")
# The page shares its origin with an API that can run commands, so it may run nothing and load nothing.
_HEADERS = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}


def address_of_report(release: Path) -> str | None:
    """The address has no host, so it also works through a tunnel or a proxy. Another's server has no reports."""
    served = os.environ.get(DATA_DIR)
    if served and Path(served).resolve() == release.parents[1].resolve():
        return f"{_PREFIX}{release.parent.name}/{release.name}"
    return None


def with_reports(app: ASGIApp, data_dir: Path, password: str | None) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_report = scope["type"] == "http" and scope["path"].startswith(_PREFIX)
        answer = _report(scope, data_dir, password) if is_report else app
        await answer(scope, receive, send)

    return serve


def _report(scope: Scope, data_dir: Path, password: str | None) -> Response:
    if password:
        given = Headers(scope=scope).get("authorization", "").encode()
        if not hmac.compare_digest(given, b"Basic " + base64.b64encode(password.encode())):
            return PlainTextResponse("This needs the password.", 401, {"WWW-Authenticate": 'Basic realm="zhcorpus"'})
    address = _ADDRESS.fullmatch(scope["path"])
    if address and (data_dir / address[1] / "report.html").is_file():
        return FileResponse(data_dir / address[1] / "report.html", headers=_HEADERS)
    return PlainTextResponse("There is no such release. It may have been pruned.", 404)
