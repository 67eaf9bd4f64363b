"""The folder `.prefect` of a data directory. It holds the server's database, password, lock and address."""

import fcntl
import itertools
import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from zhcorpus.io.files import replacing
from zhcorpus.runtime.server.environment import CLIENT_PASSWORD, SERVER_PASSWORD


class Home:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir.absolute()
        self.folder = self.data_dir / ".prefect"
        self.password_file = self.folder / "password"
        self.address_file = self.folder / "address"  # It is there only while `zhcorpus serve` is up.

    def make_private(self) -> None:
        """Make the folder, and close it to other users. Whoever can write the database can run commands."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.chmod(0o700)

    def password(self) -> str:
        """Return the server's `user:password`: the user's own, or else a random one that is made at first use."""
        if chosen := os.environ.get(SERVER_PASSWORD) or os.environ.get(CLIENT_PASSWORD):
            return chosen
        if not self.stored_password():
            with replacing(self.password_file) as temporary:
                temporary.touch(mode=0o600)
                temporary.write_text(f"zhcorpus:{secrets.token_hex(16)}\n", encoding="utf-8")
        return self.stored_password()

    def stored_password(self) -> str:
        return _content(self.password_file)

    def served_api(self) -> str:
        return _content(self.address_file)

    @contextmanager
    def claim(self, on_wait: Callable[[str], None]) -> Iterator[IO[str] | str]:
        """Yield the lock that lets us start the server, or the address of `zhcorpus serve` if that has the lock."""
        self.make_private()
        with (self.folder / "lock").open("a") as lock:
            for attempt in itertools.count():
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    if api := self.served_api():
                        yield api
                        return
                if attempt == 10:
                    on_wait(f"Waiting for another run on {self.data_dir}.")
                time.sleep(0.2)
            self.address_file.unlink(missing_ok=True)
            yield lock


def _content(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8").strip()
    except FileNotFoundError:
        return ""
