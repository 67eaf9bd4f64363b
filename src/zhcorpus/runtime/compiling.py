"""Compiling the kernels on a machine's first run: side by side, while the server starts and the dump is fetched.

Each package with kernels gets a process, which does a tiny job of that package's kind. numba keeps what it compiles.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from zhcorpus.io.progress import no_progress
from zhcorpus.native.kernels import has_uncompiled_kernels
from zhcorpus.runtime.server.children import child_process, follow_parent
from zhcorpus.script.converters import converter
from zhcorpus.settings import TextOptions, TrainSettings
from zhcorpus.tokenizer.training.text import WeightedInput
from zhcorpus.tokenizer.training.trainer import train_inputs
from zhcorpus.wikitext.cleaner import clean_page


def _clean() -> None:
    clean_page("A page.")


def _convert() -> None:
    converter("zh-cn")("乾杯")


def _train() -> None:
    train_inputs([WeightedInput([Path(__file__)], TextOptions())], TrainSettings(), {}, no_progress)


_TOKENIZER = "zhcorpus.tokenizer"
JOBS = {"zhcorpus.wikitext": _clean, "zhcorpus.script": _convert, _TOKENIZER: _train}
_seen_to: set[str] = set()  # A command and then its flow both ask for the kernels, but each job is started only once.


@contextmanager
def compiling_ahead(trains: bool) -> Iterator[None]:
    """This only saves time. If a process fails, its kernels are compiled where they are needed."""
    with ExitStack() as processes:
        for package in JOBS:
            if package in _seen_to or (package == _TOKENIZER and not trains):
                continue
            _seen_to.add(package)
            if has_uncompiled_kernels(package):
                processes.enter_context(child_process(__name__, [package], {}, Path(os.devnull)))
        yield


if __name__ == "__main__":
    follow_parent(lambda: os._exit(0))
    JOBS[sys.argv[1]]()
