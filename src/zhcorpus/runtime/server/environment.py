"""What Prefect must find in the environment. Prefect reads it only once, so it is set before the import."""

import os
import re
import subprocess
import sys
from pathlib import Path

from zhcorpus.io import proxies

DATA_DIR = "ZHCORPUS_DATA_DIR"  # the data directory whose password and reports the server uses
SERVER_NAME = "ZHCORPUS_SERVER_NAME"  # host names that the server accepts besides the loopback ones
SERVER_PASSWORD, CLIENT_PASSWORD = "PREFECT_SERVER_API_AUTH_STRING", "PREFECT_API_AUTH_STRING"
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
    """Turn off telemetry and Prefect's hidden temporary server, and keep loopback traffic away from proxies."""
    os.environ.update(NO_TELEMETRY, PREFECT_SERVER_EPHEMERAL_ENABLED="false")
    proxies.tidy_environment()


def configured_api() -> str | None:
    """Return the address of the API that the user has set up, if any.

    Prefect cannot be imported here yet. So another process asks it, if one of its settings files seems to name an API.
    """
    if url := os.environ.get("PREFECT_API_URL"):
        return url
    home = Path(os.environ.get("PREFECT_HOME", "~/.prefect")).expanduser()
    profiles = Path(os.environ.get("PREFECT_PROFILES_PATH", home / "profiles.toml")).expanduser()
    files = (profiles, Path("prefect.toml"), Path("pyproject.toml"), Path(".env"))
    if not any(file.is_file() and _NAMES_AN_API.search(file.read_text("utf-8", "replace")) for file in files):
        return None
    answer = subprocess.run([sys.executable, "-P", "-c", _ASK_PREFECT], capture_output=True, text=True, check=False)
    return answer.stdout.strip() or None
