"""Running zhcorpus as a user does."""

import json
import os
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress

import psutil
import pyarrow.parquet as pq

from zhcorpus.cli import execute

ZHCORPUS = [sys.executable, "-m", "zhcorpus"]
_MARK = "ZHCORPUS_TEST_RUN"


def environment(**more):
    """With no Prefect API of the tests' own in it, and a mark by which to find each process that starts under it."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_API")}
    return kept | {_MARK: uuid.uuid4().hex} | more


def processes_of(env, word=None):
    """Those that started under `env`, or only those of them with `word` on their command line."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get(_MARK) == env[_MARK] and word in (None, *process.cmdline()):
                found.append(process)
    return found


def run(*words, command=ZHCORPUS, env=None, check=True, **options):
    done = subprocess.run(
        [*command, *map(str, words)], env=env or environment(), capture_output=True, text=True, timeout=300, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == check, done.stdout + done.stderr
    return done


def call(capsys, *words):
    """A command that needs no Prefect, in this process. Returns its status, and what it printed."""
    status = execute([str(word) for word in words])
    printed = capsys.readouterr()
    return status, printed.out + printed.err


def wait_for(condition, seconds=120, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def manifest(release):
    return json.loads((release / "manifest.json").read_bytes())


def articles(release):
    rows = [row for shard in (release / "corpus").glob("*.parquet") for row in pq.read_table(shard).to_pylist()]
    return sorted(rows, key=lambda row: row["id"])


def contents(release):
    """The checksums of the corpus and the tokenizer."""
    return {name: file["sha256"] for name, file in manifest(release)["files"].items() if name != "report.html"}
