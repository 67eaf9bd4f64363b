"""`zhcorpus.run`: the command `run`, in a process of its own.

Prefect reads its settings once, when it is imported, and a notebook has an event loop running. A new process has
neither problem, and leaves the caller's environment as it was.
"""

import json
import os
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

from zhcorpus.cli import corpus, prepare_process
from zhcorpus.errors import ZhcorpusError, explanation
from zhcorpus.runtime.server.children import child_process, follow_parent
from zhcorpus.settings import Settings


def run_in_child(options: dict[str, Any]) -> Path:
    settings = Settings(**options)
    parameters = json.dumps(corpus.parameters_of(settings))
    with tempfile.TemporaryDirectory(prefix="zhcorpus-") as folder:
        question, answer = Path(folder, "options.json"), Path(folder, "result.json")
        question.write_text(parameters, encoding="utf-8")
        with child_process(
            "zhcorpus.cli.from_python", [question, answer], settings.login_environment, log=None
        ) as process:
            status = process.wait()
        if not answer.exists():
            raise ZhcorpusError(f"The run ended with status {status} and no result. Its output may say why.")
        result = json.loads(answer.read_bytes())
    if "error" in result:
        raise ZhcorpusError(result["error"])
    return Path(result["release"])


def _main(question: Path, answer: Path) -> None:
    prepare_process()
    follow_parent(lambda: os.kill(os.getpid(), signal.SIGTERM))
    try:
        release = corpus.make_release(Settings(**json.loads(question.read_bytes())))
    except KeyboardInterrupt:
        os._exit(130)
    except Exception as error:
        message = explanation(error)
        if message is None:
            raise
        answer.write_text(json.dumps({"error": message}), encoding="utf-8")
        os._exit(1)  # As in `main`, a normal exit could wait for a thread that is stuck on a stalled server.
    answer.write_text(json.dumps({"release": str(release)}), encoding="utf-8")


if __name__ == "__main__":
    _main(*map(Path, sys.argv[1:]))
