"""The tasks that make the corpus, and how each step spreads them over the workers."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

from prefect import Task

from zhcorpus.corpus.choose import CHOSEN, Filters, choose_articles
from zhcorpus.corpus.convert import CLEAN, convert_shard
from zhcorpus.corpus.index import LIBRARY, PART, index_shard, make_library
from zhcorpus.corpus.select import select_shard
from zhcorpus.corpus.sketch import SKETCHES, sketch_shard
from zhcorpus.dump.local import header_of
from zhcorpus.dump.read import ranges
from zhcorpus.dump.read.extract import ARTICLES, TEMPLATES, TITLES, extract_range
from zhcorpus.io.files import checksum
from zhcorpus.io.progress import Progress, counting
from zhcorpus.runtime.runners.shard_runner import ShardRunner
from zhcorpus.steps.cache import StepOutput
from zhcorpus.steps.plan import Plan
from zhcorpus.tasks.fetch import DumpFiles
from zhcorpus.tasks.steps import cached, run, step


@step(task_run_name="extract {label}")
def extract(label: str, folder: Path, part: ranges.Range) -> Any:
    return cached(folder, partial(extract_range, part))


@step(task_run_name="index {label}")
def index(label: str, folder: Path, raw: Path) -> Any:
    return cached(folder, partial(index_shard, raw))


@step(task_run_name="library {label}")
def library(
    label: str, folder: Path, shards: list[Path], wiki: str, namespaces: dict[str, int], rules: list[Path]
) -> Any:
    return cached(folder, partial(make_library, shards, wiki, namespaces, rules=rules))


@step(task_run_name="convert {label}")
def convert(label: str, folder: Path, raw: Path, library: Path, variant: str, format: str, article_url: str) -> Any:
    return cached(folder, partial(convert_shard, raw, library, variant, format, article_url))


@step(task_run_name="sketch {label}")
def sketch(label: str, folder: Path, clean: Path) -> Any:
    return cached(folder, partial(sketch_shard, clean))


@step(task_run_name="choose {label}")
def choose(label: str, folder: Path, shards: list[Path], sketches: list[Path], filters: Filters) -> Any:
    return cached(folder, partial(choose_articles, [shard / CLEAN for shard in shards], sketches, filters))


@step(task_run_name="select {label}")
def select(label: str, folder: Path, clean: Path, chosen: Path) -> Any:
    return cached(folder, partial(select_shard, clean, chosen))


def _checksums(shards: Sequence[StepOutput], file: str) -> list[str]:
    return [shard.checksums[file] for shard in shards]


@dataclass(frozen=True)
class _Job:
    """The work of one step on one shard."""

    arguments: dict[str, Any]  # for the task, apart from its label and folder
    key: object  # the checksums of its inputs and the values of the settings that it reads; this names its folder
    size: int  # of its input, in bytes, for the progress bar


@dataclass(frozen=True)
class Shards:
    """The steps that make the corpus, for one run."""

    plan: Plan
    files: DumpFiles
    runner: ShardRunner
    progress: Progress

    def extract(self) -> list[StepOutput]:
        """Each file is extracted as soon as it has arrived. The shards are returned in the order of the dump."""
        advance = counting(self.progress, "extract", self.files.size, "bytes")
        shards: dict[tuple[int, int], StepOutput] = {}
        for numbers in self.files.arrivals:
            calls, sizes = {}, []
            for number in numbers:
                parts = ranges.split(self.files.paths[number])
                for place, part in enumerate(parts):
                    calls[number, place] = self._extract_call(number, place, len(parts), part)
                    sizes.append(part.end - part.start)
            outputs = self.runner.map(extract, list(calls.values()), sizes, advance)
            shards.update(zip(calls, outputs, strict=True))
        return [shards[key] for key in sorted(shards)]

    def _extract_call(self, file: int, place: int, count: int, part: ranges.Range) -> dict[str, Any]:
        label = f"{self.plan.label} {place + 1}/{count}"
        if len(self.files.paths) > 1:
            label += f" of file {file + 1}"
        # The dump's checksums are in the name of `plan.work`, so the key need not repeat them.
        key = (self.plan.settings.max_articles, file, part.start, part.end)
        return {"label": label, "folder": self.plan.folder("extract", "extract", key, shard=place), "part": part}

    def index(self, raw: Sequence[StepOutput]) -> list[StepOutput]:
        jobs = []
        for shard in raw:
            size = sum((shard.folder / name).stat().st_size for name in (TEMPLATES, TITLES))
            jobs.append(_Job({"raw": shard.folder}, (shard.checksums[TEMPLATES], shard.checksums[TITLES]), size))
        return self._for_each_shard(index, jobs)

    def library(self, indexed: Sequence[StepOutput]) -> StepOutput:
        wiki, namespaces = self.plan.source.wiki, header_of(self.files.paths[0]).namespaces
        rules = self.plan.settings.rules
        key = (_checksums(indexed, PART), wiki, namespaces, list(map(checksum, rules)))
        return self._once(library, indexed, key, wiki=wiki, namespaces=namespaces, rules=rules)

    def convert(self, raw: Sequence[StepOutput], library: StepOutput) -> list[StepOutput]:
        settings = self.plan.settings.model_dump(include={"variant", "format"})
        settings["article_url"] = header_of(self.files.paths[0]).article_url
        jobs = []
        for shard in raw:
            articles = shard.folder / ARTICLES
            arguments = {"raw": articles, "library": library.folder / LIBRARY, **settings}
            key = (shard.checksums[ARTICLES], library.checksums, settings)
            jobs.append(_Job(arguments, key, articles.stat().st_size))
        return self._for_each_shard(convert, jobs)

    def choose(self, clean: Sequence[StepOutput]) -> StepOutput:
        filters = self.plan.settings.model_dump(include={field.name for field in fields(Filters)})
        sketches = self._for_each_clean_shard(sketch, clean, None) if filters["max_similar"] else []
        key = (_checksums(clean, CLEAN), _checksums(sketches, SKETCHES), filters)
        files = [output.folder / SKETCHES for output in sketches]
        return self._once(choose, clean, key, sketches=files, filters=Filters(**filters))

    def select(self, clean: Sequence[StepOutput], chosen: StepOutput) -> list[StepOutput]:
        return self._for_each_clean_shard(select, clean, chosen.checksums, chosen=chosen.folder / CHOSEN)

    def _once(self, task: Task[Any, Any], inputs: Sequence[StepOutput], key: object, **arguments: object) -> StepOutput:
        """Run one task in this process, on all the inputs."""
        folder = self.plan.folder(task.name, task.name, key)
        shards = [shard.folder for shard in inputs]
        return run(task, label=self.plan.label, folder=folder, shards=shards, **arguments)

    def _for_each_clean_shard(
        self, task: Task[Any, Any], clean: Sequence[StepOutput], key: object, **arguments: object
    ) -> list[StepOutput]:
        jobs = []
        for shard in clean:
            articles = shard.folder / CLEAN
            jobs.append(_Job({"clean": articles, **arguments}, (shard.checksums[CLEAN], key), articles.stat().st_size))
        return self._for_each_shard(task, jobs)

    def _for_each_shard(self, task: Task[Any, Any], jobs: Sequence[_Job]) -> list[StepOutput]:
        calls = []
        for number, job in enumerate(jobs):
            label = f"{self.plan.label} {number + 1}/{len(jobs)}"
            folder = self.plan.folder(task.name, task.name, job.key, shard=number)
            calls.append({"label": label, "folder": folder, **job.arguments})
        sizes = [job.size for job in jobs]
        return self.runner.map(task, calls, sizes, counting(self.progress, task.name, sum(sizes), "bytes"))
