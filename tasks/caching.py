"""Prefect's cache for the tasks that write files: a result is reused while its inputs and outputs are unchanged."""

from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Any

from prefect import Task
from prefect.cache_policies import CachePolicy
from prefect.context import TaskRunContext
from prefect.results import ResultStore
from prefect.transactions import get_transaction

from zhcorpus.io.files import checksum, digest
from zhcorpus.steps.code import code_version
from zhcorpus.tasks.retries import P, R

_RECORD = "record.json"  # Prefect's record of a result lies in the folder of the files that it describes.


@dataclass
class IntactFiles(CachePolicy):
    """Make a task's key from its code and arguments, and forget its result if a file of that is missing or changed.

    Prefect's own policies would see the paths of the inputs, and not their content or the functions that a task calls.
    """

    def compute_key(
        self, task_ctx: TaskRunContext, inputs: dict[str, Any], flow_parameters: dict[str, Any], **kwargs: Any
    ) -> str:
        step = task_ctx.task.name
        key = f"{step}/{digest(code_version(step), as_plain_data(inputs))[:16]}/{_RECORD}"
        _forget_unless_intact(task_ctx.result_store, key, _record_path(key))
        return key


def as_plain_data(argument: object) -> object:
    """Return what stands for an argument in a key: its own `checksum`, that of the file that it names, or its value."""
    if hasattr(argument, "checksum"):
        return argument.checksum
    if isinstance(argument, Path):
        return checksum(argument)
    if isinstance(argument, dict):
        return {name: as_plain_data(value) for name, value in argument.items()}
    if isinstance(argument, list | tuple):
        return [as_plain_data(value) for value in argument]
    return as_plain_data(vars(argument)) if is_dataclass(argument) else argument


def _forget_unless_intact(store: ResultStore, key: str, record: Path) -> None:
    try:
        stored = store.read(key).result
        output = stored.model_copy(update={"folder": record.parent})
    except (OSError, ValueError, AttributeError):  # There is no record, or it is damaged.
        output = stored = None
    if not (output and output.is_intact()):
        record.unlink(missing_ok=True)
    elif output != stored:  # The data directory has been moved.
        store.write(output, key)


def cached(task: Task[P, R], work: Path) -> Task[P, R]:
    """Return the task with its results in `work`, as JSON."""
    return task.with_options(
        cache_policy=IntactFiles(), persist_result=True, result_storage=work, result_serializer="json"
    )


def output_folder() -> Path:
    """Return the folder that the running task is to fill. Its key names it."""
    transaction = get_transaction()
    assert transaction and transaction.key, "The task was not called through `cached`."
    return _record_path(transaction.key).parent


def _record_path(key: str) -> Path:
    context = TaskRunContext.get()
    assert context
    return Path(str(context.task.result_storage), key)
