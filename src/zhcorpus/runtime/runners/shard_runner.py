"""Running a task for each shard: in processes on this machine, or on a Dask cluster."""

import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, Self

from prefect import Task
from prefect.futures import as_completed
from prefect.task_runners import TaskRunner

from zhcorpus.errors import ZhcorpusError
from zhcorpus.runtime import prefect_internals
from zhcorpus.runtime.runners.dask_cluster import dask_runner
from zhcorpus.runtime.runners.process_pool import ProcessPool
from zhcorpus.steps.cache import StepOutput

_MOST_RESTARTS = 3  # in a row, with no shard finished in between
# A lone shard below this size is done before a worker could start. It gets none, unless the user has asked for workers.
_SMALL_BYTES = 2_000_000


class ShardRunner:
    """Use it in a `with` block. `flow_module` is the module of the calling flow, which each worker process imports."""

    def __init__(
        self, count: int | None, dask: str | None, data_dir: Path, flow_module: str, on_restart: Callable[[str], None]
    ) -> None:
        self._count = count
        self._dask = dask
        self._data_dir = data_dir
        self._flow_module = flow_module
        self._on_restart = on_restart

    def __enter__(self) -> Self:
        self._other_children = set(multiprocessing.active_children())
        self._runner = self._new_runner()
        self._runner.__enter__()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, trace: Any) -> None:
        if error:  # The pool would otherwise wait until its workers have finished their shards.
            for worker in set(multiprocessing.active_children()) - self._other_children:
                worker.kill()
        self._runner.__exit__(kind, error, trace)

    def _new_runner(self) -> TaskRunner[Any]:
        if self._dask:
            return dask_runner(self._dask, self._data_dir)
        return ProcessPool(self._count, self._flow_module)

    def prepare_for(self, size: int) -> None:
        """Start the workers for a dump of `size` bytes now, so that they are ready when its first file arrives."""
        if isinstance(self._runner, ProcessPool):
            prefect_internals.start_workers(self._runner, at_most=size // _SMALL_BYTES)

    def map(
        self,
        task: Task[Any, Any],
        calls: Sequence[dict[str, Any]],
        sizes: Sequence[int],
        on_done: Callable[[int], None],
    ) -> list[StepOutput]:
        """`sizes` has the bytes that each call reads, and `on_done` is given those of each call that ends."""
        if len(calls) == 1 and sizes[0] < _SMALL_BYTES and not (self._count or self._dask):
            output: StepOutput = task(**calls[0], return_state=True).result()
            on_done(sizes[0])
            return [output]
        return self._on_workers(task, calls, lambda number: on_done(sizes[number]))

    def _on_workers(
        self, task: Task[Any, Any], calls: Sequence[dict[str, Any]], on_done: Callable[[int], None]
    ) -> list[StepOutput]:
        """If a worker is killed, the remaining calls run in a new pool."""
        outputs: dict[int, StepOutput] = {}
        restarts = 0
        while len(outputs) < len(calls):
            unfinished = [number for number in range(len(calls)) if number not in outputs]
            numbers = {self._runner.submit(task, calls[number]): number for number in unfinished}
            try:
                for future in as_completed(list(numbers)):
                    outputs[numbers[future]] = future.result()
                    restarts = 0
                    on_done(numbers[future])
            except BrokenProcessPool as error:
                restarts += 1
                if restarts > _MOST_RESTARTS:
                    raise ZhcorpusError(
                        "Workers keep being killed, probably for memory: try fewer --workers."
                    ) from error
                self._on_restart("A worker was killed. Its work goes to a new one.")
                self.__exit__(type(error), error, None)
                self.__enter__()
        return [outputs[number] for number in range(len(calls))]
