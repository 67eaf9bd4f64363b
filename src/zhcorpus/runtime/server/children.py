"""Child processes that never outlive the process that started them, even if it is killed."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

_GRACE_SECONDS = 10


@contextlib.contextmanager
def child_process(
    module: str,
    arguments: Sequence[object],
    environment: Mapping[str, str],
    log: Path | None,
    share: Sequence[int] = (),
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a module that calls `follow_parent`. It has its own session, so Ctrl-C reaches it only through us.

    With no `log`, its output goes where ours does.
    """
    with log.open("wb") if log else contextlib.nullcontext() as output:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *map(str, arguments)],
            env=os.environ | dict(environment),
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            pass_fds=share,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=_GRACE_SECONDS + 2)  # This closes its input, which tells it to stop.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def follow_parent(stop: Callable[[], object]) -> None:
    """In a child: when the parent closes our input or dies, call `stop`. If that is slow, end by force."""

    def watch() -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        stop()
        threading.Event().wait(_GRACE_SECONDS)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
