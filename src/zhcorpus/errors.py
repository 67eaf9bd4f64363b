"""Failures that the user can act on."""

import errno
import os
import sqlite3

_ADVICE = {
    errno.ENOSPC: "make room and run again; finished work is kept",
    errno.EDQUOT: "make room and run again; finished work is kept",
    errno.EROFS: "choose a place that can be written to",
    errno.EACCES: "check its permissions, or choose another place",
}
# SQLite has its own names for what goes wrong with a disk.
_SQLITE_FAULTS = {"SQLITE_FULL": errno.ENOSPC, "SQLITE_IOERR": errno.EIO}


class ZhcorpusError(ValueError):
    """Its message names the cause and what to do. The command line prints it without a traceback."""


class TryLater(ZhcorpusError):
    """A service is out of reach or not ready, and the user may have made no mistake. A scheduled run tries again."""


class Transient(TryLater):
    """A failure that may be gone within seconds, so its task is retried."""

    retry_after = 0.0


def explanation(error: BaseException) -> str | None:
    """One sentence, if this is a failure that the user can act on."""
    if isinstance(error, ZhcorpusError):
        return str(error)
    if isinstance(error, sqlite3.OperationalError):
        for name, number in _SQLITE_FAULTS.items():
            if getattr(error, "sqlite_errorname", "").startswith(name):
                return explanation(OSError(number, str(error)))
    if isinstance(error, OSError) and error.errno:
        place = f" ({error.filename})" if error.filename else ""
        advice = f": {_ADVICE[error.errno]}" if error.errno in _ADVICE else ""
        return f"{os.strerror(error.errno)}{place}{advice}."
    return None
