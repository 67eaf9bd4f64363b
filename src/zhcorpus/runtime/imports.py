"""Importing Prefect in less time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Importing Prefect makes a million objects that are never freed. Scanning them takes a fifth of the import."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
