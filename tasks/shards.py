"""The tasks that make the corpus, and how each step spreads them over the workers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from prefect import Task

from zhcorpus.corpus.convert import CLEAN, LIBRARY, convert_shard, index_templates
from zhcorpus.corpus.select import find_duplicates, select_shard
from zhcorpus.dump.local import header_of
from zhcorpus.dump.read import ranges
from zhcorpus.dump.read.extract import ARTICLES, TEMPLATES, extract_range
from zhcorpus.io.progress import Progress
from zhcorpus.release.cache import StepOutput, Summary
from zhcorpus.release.plan import Plan
from zhcorpus.runtime.workers import Workers
from zhcorpus.tasks.steps import cached, run, step


@step(task_run_name="extract {label}")
def extract(label: str, folder: Path, part: ranges.Range) -> Any:
    return cached(folder, partial(extract_range, part))


@step(task_run_name="index {label}")
def index(label: str, folder: Path, shards: list[Path], namespaces: dict[str, int]) -> Any:
    return cached(folder, partial(index_templates, shards, namespaces))


@step(task_run_name="convert {label}")
def convert(label: str, folder: Path, raw: Path, library: Path, variant: str, article_url: str) -> Any:
    return cached(folder, partial(convert_shard, raw, library, variant, article_url))


@step(task_run_name="find duplicates {label}")
def deduplicate(label: str, folder: Path, shards: list[Path]) -> Any:
    def write(_: Path) -> Summary:
        return {"duplicates": find_duplicates(shards)}

    return cached(folder, write)


@step(task_run_name="select {label}")
def select(label: str, folder: Path, clean: Path, duplicates: list[int]) -> Any:
    return cached(folder, partial(select_shard, clean, duplicates))


@dataclass(frozen=True)
class Shards:
    """Each step's cache key is the checksums of its inputs and the settings that it reads."""

    plan: Plan
    files: Sequence[Path]
    workers: Workers
    progress: Progress

    def extract(self) -> list[StepOutput]:
        parts = [(number, part) for number, path in enumerate(self.files) for part in ranges.split(path)]
        keys = [(self.plan.settings.max_articles, number, part.start, part.end) for number, part in parts]
        calls = [{"part": part} for _, part in parts]
        return self._map(extract, calls, keys, [part.end - part.start for _, part in parts])

    def index(self, raw: Sequence[StepOutput]) -> StepOutput:
        return self._once(index, "convert", raw, TEMPLATES, namespaces=header_of(self.files[0]).namespaces)

    def convert(self, raw: Sequence[StepOutput], library: StepOutput) -> list[StepOutput]:
        settings = {"variant": self.plan.settings.variant, "article_url": header_of(self.files[0]).article_url}
        calls = [{"raw": shard.folder / ARTICLES, "library": library.folder / LIBRARY, **settings} for shard in raw]
        keys = [(shard.checksums[ARTICLES], library.checksums, settings) for shard in raw]
        return self._map(convert, calls, keys, _sizes(raw, ARTICLES))

    def select(self, clean: Sequence[StepOutput]) -> list[StepOutput]:
        duplicates = self._once(deduplicate, "select", clean, CLEAN).summary["duplicates"]
        calls = [
            {"clean": shard.folder / CLEAN, "duplicates": ids} for shard, ids in zip(clean, duplicates, strict=True)
        ]
        keys = [(shard.checksums, ids) for shard, ids in zip(clean, duplicates, strict=True)]
        return self._map(select, calls, keys, _sizes(clean, CLEAN))

    def _once(
        self, task: Task[Any, Any], code: str, inputs: Sequence[StepOutput], name: str, **more: object
    ) -> StepOutput:
        folder = self.plan.folder(task.name, code, [shard.checksums[name] for shard in inputs], more)
        return run(task, label=self.plan.label, folder=folder, shards=[shard.folder / name for shard in inputs], **more)

    def _map(
        self, task: Task[Any, Any], calls: Sequence[dict[str, Any]], keys: Sequence[object], sizes: Sequence[int]
    ) -> list[StepOutput]:
        named = [
            call
            | {
                "label": f"{self.plan.label} {number + 1}/{len(calls)}",
                "folder": self.plan.folder(task.name, task.name, key, shard=number),
            }
            for number, (call, key) in enumerate(zip(calls, keys, strict=True))
        ]
        done = []

        def on_done(number: int) -> None:
            done.append(sizes[number])
            self.progress(task.name, sum(done), sum(sizes), "bytes")

        self.progress(task.name, 0, sum(sizes), "bytes")
        return self.workers.map(task, named, on_done)


def _sizes(outputs: Sequence[StepOutput], name: str) -> list[int]:
    return [(output.folder / name).stat().st_size for output in outputs]
