"""What all tasks share: how they are declared, called and cached."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from prefect import Task, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed

from zhcorpus.release import cache

# Prefect's own cache is off, because it does not look at files: it would report Cached after an input has changed or
# an output was deleted. release/cache.py decides instead, and `cached` tells Prefect the outcome.
step = partial(task, cache_policy=NO_CACHE, persist_result=False)


def cached(folder: Path, write: Callable[[Path], cache.Summary]) -> Any:
    """A task's return value: its `StepOutput`, in a state named Cached if that was there already."""
    output = cache.load(folder)
    return Completed(name="Cached", data=output) if output else cache.build(folder, write)


def run(declared: Task[Any, Any], **parameters: Any) -> cache.StepOutput:
    """Run a cached task in this process."""
    output: cache.StepOutput = declared(**parameters, return_state=True).result()
    return output
