"""Letting Ctrl-C through while `tokenizers` trains."""

import contextvars
import threading
from collections.abc import Iterable
from concurrent.futures import Future, wait
from itertools import takewhile

from tokenizers import Tokenizer, trainers

_SECONDS_BETWEEN_LOOKS = 0.2  # A signal that comes just before a wait, or to another thread, does not end that wait.


def train_interruptibly(tokenizer: Tokenizer, pieces: Iterable[str], trainer: trainers.Trainer) -> None:
    """Train in another thread, so that Ctrl-C works. Python handles no signal during one long native call.

    After Ctrl-C that thread is given no more text, and it does not keep the process from ending.
    """
    outcome: Future[None] = Future()
    is_abandoned = threading.Event()

    def work() -> None:
        try:
            tokenizer.train_from_iterator(takewhile(lambda _: not is_abandoned.is_set(), pieces), trainer)
        except BaseException as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True).start()
    try:
        while not outcome.done():
            wait([outcome], _SECONDS_BETWEEN_LOOKS)
        outcome.result()
    finally:
        is_abandoned.set()
