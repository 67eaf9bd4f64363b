"""The tasks that find a dump and download it."""

import contextvars
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from zhcorpus.dump import local
from zhcorpus.dump.fetch.download import Download, WrongChecksum, check_space, write_checksums
from zhcorpus.dump.fetch.http import CONNECTIONS, Http
from zhcorpus.dump.fetch.site import Site
from zhcorpus.dump.source import Source
from zhcorpus.dump.trial import TRIAL, write_trial
from zhcorpus.settings import Settings, SiteSettings
from zhcorpus.steps.dump_shards import DumpShard, shards_of
from zhcorpus.steps.outputs import TrialDump
from zhcorpus.steps.plan import Plan
from zhcorpus.steps.work import download_folder, make_for_a_run
from zhcorpus.tasks.caching import cached, output_folder
from zhcorpus.tasks.reporting import RunProgress, note
from zhcorpus.tasks.retries import BackOff, retried_task

_MANY = 10_000  # retries. `BackOff` ends them sooner, unless bytes keep arriving.
# The disk space to ask for, for each byte of the dump. work/ and a release of plain text were measured to need 3.5.
_WORK_PER_BYTE = 4.0


@retried_task("find {settings.wiki} {settings.date}", _MANY, delays=[])
def find_on_site(settings: SiteSettings, back_off: BackOff) -> Source:
    with back_off.attempt():
        return Site(settings.mirror, settings.wiki, Http(settings.contact, settings.mirror_login)).find(settings.date)


@retried_task("check the local dump")
def check_local(settings: Settings) -> Source:
    paths = [local.SAMPLE] if settings.sample else [path.absolute() for path in settings.dump]
    return local.describe(paths, settings.wiki, None if settings.date == "latest" else settings.date)


@retried_task("download {download.file.name}", _MANY, delays=[])
def download_file(download: Download, on_bytes: Callable[[], None], back_off: BackOff) -> None:
    on_bytes()
    with back_off.attempt():
        if not download.is_done():
            for _ in download.fetch():
                on_bytes()
            download.finish()


@dataclass(frozen=True)
class DumpToTry:
    """The files whose start a trial reads."""

    parts: Sequence[Path | Download]
    back_off: BackOff
    checksum: str  # of the whole dump; it goes into the task's key


@retried_task("take the first {articles} articles", _MANY, delays=[])
def trial(dump: DumpToTry, articles: int) -> TrialDump:
    progress = RunProgress()

    def step(out: Path) -> None:
        write_trial(dump.parts, articles, out / TRIAL, lambda done: progress("trial", done, articles, "articles"))

    with dump.back_off.attempt():
        return TrialDump.build(output_folder(), step)


def _downloads(source: Source, settings: SiteSettings) -> list[Download]:
    return [
        Download(file, download_folder(settings.data_dir, source), Http(settings.contact, settings.mirror_login))
        for file in source.files
    ]


@dataclass(frozen=True)
class DumpFiles:
    """The files of a dump, some of which may still be on their way."""

    paths: list[Path]
    checksums: list[str]
    size: int  # of all of them, in bytes
    arrivals: Iterator[int]  # It waits for the next file to be complete and verified, and gives its index.

    def shards(self, index: int) -> list[DumpShard]:
        return shards_of(self.paths[index], self.checksums[index], index + 1 if len(self.paths) > 1 else None)


def _on_disk(paths: list[Path], checksums: list[str]) -> DumpFiles:
    return DumpFiles(paths, checksums, sum(path.stat().st_size for path in paths), iter(range(len(paths))))


def dump_files(plan: Plan) -> AbstractContextManager[DumpFiles]:
    """Give the files to extract. Of a dump on the site, a trial fetches only the start."""
    source, settings = plan.source, plan.settings
    if settings.is_local:
        paths = [Path(file.location) for file in source.files]
        return nullcontext(_on_disk(paths, [file.checksum for file in source.files]))
    make_for_a_run(download_folder(settings.data_dir, source))
    if settings.max_articles:
        return nullcontext(first_articles(plan, settings.max_articles))
    return downloading(source, settings, _WORK_PER_BYTE)


def first_articles(plan: Plan, articles: int) -> DumpFiles:
    downloads = [] if plan.settings.is_local else _downloads(plan.source, plan.settings)
    parts: Sequence[Path | Download] = downloads or [Path(file.location) for file in plan.source.files]
    back_off = BackOff(lambda: sum(download.received() for download in downloads))
    short = cached(trial, plan.work)(DumpToTry(parts, back_off, plan.source.digest), articles)
    return _on_disk([short.folder / TRIAL], [short.checksum])


@contextmanager
def downloading(source: Source, settings: SiteSettings, work_per_byte: float) -> Iterator[DumpFiles]:
    """Download the files in other threads, until they are complete or the block ends."""
    downloads = [download.with_size() for download in _downloads(source, settings)]
    check_space(downloads, downloads[0].folder, work_per_byte)
    write_checksums(source, downloads[0].folder)
    total = sum(download.file.size or download.received() for download in downloads)
    progress, block_has_ended = RunProgress(), threading.Event()

    def on_bytes() -> None:
        if block_has_ended.is_set():
            raise InterruptedError("The run has ended.")
        progress("download", sum(download.received() for download in downloads), total, "bytes")

    def fetch(index: int) -> int:
        download = downloads[index]
        try:
            download_file(download, on_bytes, BackOff(download.received))
        except WrongChecksum:  # The file may have changed between two requests, or an old part was damaged.
            note(f"{download.file.name} does not match its checksum. Fetching it once more, from the start.")
            download_file(download, on_bytes, BackOff(download.received))
        return index

    threads = ThreadPoolExecutor(CONNECTIONS)  # Prefect's own pool would make Ctrl-C wait for a stalled transfer.
    try:
        # Each thread gets a copy of the context, from which Prefect learns the flow run that a task belongs to.
        futures = [threads.submit(contextvars.copy_context().run, fetch, index) for index in range(len(downloads))]
        arrivals = (future.result() for future in as_completed(futures))
        paths, checksums = [download.path for download in downloads], [file.checksum for file in source.files]
        yield DumpFiles(paths, checksums, total, arrivals)
    finally:
        block_has_ended.set()
        threads.shutdown(wait=False, cancel_futures=True)
