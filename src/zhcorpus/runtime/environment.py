"""What Prefect must find in the environment. It reads its settings once, so these come before its import."""

import gc
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import certifi

from zhcorpus.io.files import write_text

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}
_ASK_PREFECT = "from prefect.settings import get_current_settings as s; print(s().api.url or '')"
_NAMES_AN_API = re.compile(r"(?i)prefect_api_url|^\s*(?:api\.)?url\s*=|^\s*api\s*=", re.M)


def prepare() -> None:
    """No telemetry, no hidden server, and no proxy between processes on this machine."""
    os.environ.update(NO_TELEMETRY, PREFECT_SERVER_EPHEMERAL_ENABLED="false")
    bypass = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if bypass != "*":
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(filter(None, (bypass, "127.0.0.1,localhost")))


def skip_certificates(home: Path) -> None:
    """For a server that speaks plain HTTP. Prefect loads every root certificate for each task, at 70 ms a time."""
    first, end, _ = certifi.contents().partition("-----END CERTIFICATE-----\n")
    path = home / "one-certificate.pem"
    write_text(path, first + end)
    os.environ["PREFECT_API_SSL_CERT_FILE"] = str(path)


@contextmanager
def importing() -> Iterator[None]:
    """Prefect's import makes a million objects that live for good. Sweeping them again and again is a fifth of it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def configured_api() -> str | None:
    """The API that the user has set up. Asking Prefect takes seconds, so only where one of its files may name one."""
    if url := os.environ.get("PREFECT_API_URL"):
        return url
    home = Path(os.environ.get("PREFECT_HOME", "~/.prefect")).expanduser()
    profiles = Path(os.environ.get("PREFECT_PROFILES_PATH", home / "profiles.toml")).expanduser()
    files = (profiles, Path("prefect.toml"), Path("pyproject.toml"), Path(".env"))
    if not any(file.is_file() and _NAMES_AN_API.search(file.read_text("utf-8", "replace")) for file in files):
        return None
    answer = subprocess.run([sys.executable, "-P", "-c", _ASK_PREFECT], capture_output=True, text=True, check=False)
    return answer.stdout.strip() or None
