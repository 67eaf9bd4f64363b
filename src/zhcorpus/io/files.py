"""Writing files so that a crash leaves none half done, and telling whether one is intact."""

import fcntl
import hashlib
import json
import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.sizes import format_size


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name to write to. It is synced and becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_name(path)
    try:
        yield temporary
        sync(temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder that becomes `path` if the block succeeds. `path` must be absent or empty."""
    temporary = temporary_name(path)
    temporary.mkdir(parents=True)
    try:
        yield temporary
        for written in temporary.rglob("*"):
            sync(written)
        temporary.rename(path)
        sync(path.parent)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


@contextmanager
def filling_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder whose entries move into `path` if the block succeeds.

    A folder that is there stays, since it may hold other files, or be someone's working directory.
    """
    if not path.exists():
        with replacing_folder(path.resolve()) as temporary:
            yield temporary
        return
    temporary = temporary_name(path / "new")
    temporary.mkdir()
    try:
        yield temporary
        for written in sorted(temporary.iterdir()):
            sync(written)
            written.replace(path / written.name)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


@contextmanager
def locked(path: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Hold a lock on `path`. The system frees it however the process ends, so a dead run never blocks the next."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def local_path(path: Path) -> Path:
    """Refuse an address. As a path, `s3://bucket/x` would make a folder named `s3:`."""
    if re.match("[a-zA-Z][a-zA-Z0-9+.-]+:/", str(path)):
        address = str(path).replace(":/", "://", 1)
        raise ZhcorpusError(f"{address} is an address, and zhcorpus needs a place on this machine.")
    return path


def require_space(folder: Path, needed: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise ZhcorpusError(
            f"This needs about {format_size(needed)} of disk space, and {folder} has {format_size(free)} free. "
            "Make room, or choose another --data-dir."
        )


def temporary_name(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}.tmp")


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def checksum(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def is_intact(path: Path, sha256: str) -> bool:
    return path.is_file() and checksum(path) == sha256


def digest(*values: object) -> str:
    """A checksum of plain data."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
