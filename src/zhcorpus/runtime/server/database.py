"""The SQLite file of a local Prefect server."""

import asyncio
import os
import re
import sqlite3
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

from zhcorpus.io.files import replacing


def prepare_database() -> None:
    """Give the server a database in its home, unless the user has chosen one. Call this before Prefect is imported.

    Prefect makes a database by running every migration that it ever had, which doubles the time of the server's start.
    So the first empty one is kept in the user's cache folder, if that can be used, and later ones are copies.
    """
    if any(re.fullmatch("PREFECT_.*DATABASE_(CONNECTION_URL|DRIVER|NAME)", name) for name in os.environ):
        return
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (it never raises)
    empty, database = cache.absolute() / f"zhcorpus/empty-prefect-{version('prefect')}.db", Path("prefect.db")
    os.chdir(os.environ["PREFECT_HOME"])  # In an address, a `?` or `%` of the folder's name would mean something else.
    os.environ["PREFECT_SERVER_DATABASE_CONNECTION_URL"] = f"sqlite+aiosqlite:///{database}"
    if not database.exists():
        _try_to_copy(empty, database)
    if not database.exists():
        from prefect.server.database import provide_database_interface

        asyncio.run(provide_database_interface().create_db())
        _try_to_copy(database, empty)


def _try_to_copy(source: Path, target: Path) -> None:
    """SQLite does the copying, so that it includes the write-ahead log and copies nothing of a damaged file."""
    with (
        suppress(OSError, sqlite3.Error),
        closing(sqlite3.connect(f"{source.absolute().as_uri()}?mode=ro", uri=True)) as database,
        replacing(target) as temporary,
    ):
        database.execute("VACUUM INTO ?", [str(temporary)])
