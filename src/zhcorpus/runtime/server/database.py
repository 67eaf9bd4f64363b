"""The SQLite file of a local Prefect server. Prefect is imported only after its address has been settled."""

import contextlib
import os
import re
import sqlite3
from importlib.metadata import version
from pathlib import Path

from zhcorpus.io.files import replacing
from zhcorpus.runtime import prefect_internals


def prepare_database() -> None:
    """Nothing is done if the user has chosen a database of their own."""
    if any(re.fullmatch("PREFECT_.*DATABASE_(CONNECTION_URL|DRIVER|NAME)", name) for name in os.environ):
        return
    path = Path(os.environ["PREFECT_HOME"], "prefect.db")
    _name(path)
    if not path.exists():
        _create(path)


def _name(path: Path) -> None:
    """Prefect puts its home folder into an address as it is, where a `?` or a `%` means something else."""
    from sqlalchemy import URL

    if re.search("[?%]", str(path)):
        address = URL.create("sqlite+aiosqlite", database=str(path))
        os.environ["PREFECT_SERVER_DATABASE_CONNECTION_URL"] = address.render_as_string()


def _create(path: Path) -> None:
    """Prefect makes a new database by running every migration that it ever had, which is half of the server's start.

    So the first empty one is kept in the user's cache folder, and later ones are copies. It only saves time, so a cache
    folder that cannot be used is no error.
    """
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (it never raises)
    empty = cache / "zhcorpus" / f"empty-prefect-{version('prefect')}.db"
    with contextlib.suppress(OSError, sqlite3.Error):
        _copy(empty, path)
        return
    prefect_internals.create_database()
    with contextlib.suppress(OSError, sqlite3.Error):
        _copy(path, empty)


def _copy(source: Path, target: Path) -> None:
    """SQLite does the copying, so that it includes the write-ahead log and fails on a damaged file."""
    address = f"{source.absolute().as_uri()}?mode=ro"
    with contextlib.closing(sqlite3.connect(address, uri=True)) as database, replacing(target) as temporary:
        database.execute("VACUUM INTO ?", [str(temporary)])
