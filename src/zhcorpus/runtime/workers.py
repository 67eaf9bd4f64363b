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
from zhcorpus.release.cache import StepOutput
from zhcorpus.runtime.cluster import dask_runner
from zhcorpus.runtime.pool import Pool

_BARREN_RESTARTS = 3  # in a row, with no shard finished in between


class Workers:
    def __init__(self, count: int | None, dask: str | None, data_dir: Path, on_restart: Callable[[str], None]) -> None:
        self._count, self._dask, self._data_dir, self._on_restart = count, dask, data_dir, on_restart

    def __enter__(self) -> Self:
        self._others = set(multiprocessing.active_children())
        self._runner: TaskRunner[Any] = dask_runner(self._dask, self._data_dir) if self._dask else Pool(self._count)
        self._runner.__enter__()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, trace: Any) -> None:
        if error:  # the pool would wait for the shards in hand
            for worker in set(multiprocessing.active_children()) - self._others:
                worker.kill()
        self._runner.__exit__(kind, error, trace)

    def map(
        self, task: Task[Any, Any], calls: Sequence[dict[str, Any]], on_done: Callable[[int], None]
    ) -> list[StepOutput]:
        """`on_done` is given the number of each call that ends. If a worker is killed, the rest run in a new pool."""
        outputs: dict[int, StepOutput] = {}
        barren = 0
        while len(outputs) < len(calls):
            futures = {self._runner.submit(task, call): i for i, call in enumerate(calls) if i not in outputs}
            try:
                for future in as_completed(list(futures)):
                    outputs[futures[future]], barren = future.result(), 0
                    on_done(futures[future])
            except BrokenProcessPool as error:
                barren += 1
                if barren > _BARREN_RESTARTS:
                    raise ZhcorpusError(
                        "Workers keep being killed, probably for memory: try fewer --workers."
                    ) from error
                self._on_restart("A worker was killed. Its work goes to a new one.")
                self.__exit__(type(error), error, None)
                self.__enter__()
        return [outputs[i] for i in range(len(calls))]
