"""Serving each release's report beside the Prefect UI. A browser does not follow a link from there to a local file."""

import base64
import hmac
import os
import re
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.types import Scope

from zhcorpus.dump.source import WIKI_NAME
from zhcorpus.release.links import RELEASE_NAME
from zhcorpus.runtime.server.environment import DATA_DIR

PREFIX = "/reports/"
_ADDRESS = re.compile(f"{PREFIX}({WIKI_NAME.pattern}/{RELEASE_NAME.pattern})")
# The page shares its origin with an API that can run commands, so it may run nothing and load nothing.
_HEADERS = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}


def address_of_report(release: Path) -> str | None:
    """Return where our own server offers a report. With no host in it, the address works through a tunnel too."""
    served = os.environ.get(DATA_DIR)
    if served and Path(served).resolve() == release.parents[1].resolve():
        return f"{PREFIX}{release.parent.name}/{release.name}"
    return None


def report_response(scope: Scope, data_dir: Path, password: str) -> Response:
    given = Headers(scope=scope).get("authorization", "").encode()
    if not hmac.compare_digest(given, b"Basic " + base64.b64encode(password.encode())):
        advice = "This needs the server's user:password. Give the part before the colon as the user name."
        return PlainTextResponse(advice, 401, {"WWW-Authenticate": 'Basic realm="zhcorpus"'})
    address = _ADDRESS.fullmatch(scope["path"])
    if address and (data_dir / address[1] / "report.html").is_file():
        return FileResponse(data_dir / address[1] / "report.html", headers=_HEADERS)
    return PlainTextResponse("There is no such release. It may have been pruned.", 404)
