"""Finding and downloading a dump, with Prefect's retries."""

import contextvars
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from prefect import Task
from prefect.states import Completed

from zhcorpus.dump import local
from zhcorpus.dump.fetch.download import Download, WrongChecksum, check_space, write_checksums
from zhcorpus.dump.fetch.http import CONNECTIONS, Http
from zhcorpus.dump.fetch.site import Site
from zhcorpus.dump.source import Source
from zhcorpus.dump.trial import TRIAL, write_trial
from zhcorpus.errors import Transient
from zhcorpus.io.progress import Progress
from zhcorpus.settings import Settings, SiteSettings
from zhcorpus.steps import cache
from zhcorpus.steps.plan import Plan, download_folder
from zhcorpus.tasks.reporting import note
from zhcorpus.tasks.steps import cached, step

BACK_OFF = [1, 2, 4, 8, 15, 30, 60]  # seconds before each retry. A try that brings bytes starts the list anew.
# The disk space to ask for, for each byte of the dump. work/ and a release of plain text were measured to need 3.5.
_WORK_PER_BYTE = 4.0
_retried = partial(step, retries=len(BACK_OFF), retry_delay_seconds=BACK_OFF)


@contextmanager
def _honouring_retry_after() -> Iterator[None]:
    try:
        yield
    except Transient as error:
        note(f"{error} Waiting to try again.")
        time.sleep(error.retry_after)
        raise


@_retried(task_run_name="find {settings.wiki} {date}")
def find_on_site(settings: SiteSettings, date: str) -> Source:
    with _honouring_retry_after():
        return Site(settings.mirror, settings.wiki, Http(settings.contact, settings.mirror_login)).find(date)


@step(task_run_name="check the local dump")
def check_local(settings: Settings) -> Source:
    paths = [local.SAMPLE] if settings.sample else [path.absolute() for path in settings.dump]
    return local.describe(paths, settings.wiki, None if settings.date == "latest" else settings.date)


def find_dump(settings: Settings) -> Source:
    source: Source = check_local(settings) if settings.is_local else find_on_site(settings, settings.date)
    return source


def _while_bytes_arrive(downloads: list[Download], attempt: Callable[[], Any]) -> Any:
    """If a transfer breaks after it has brought some bytes, complete its task with the result None.

    `_until_done` then starts a new task, which has all its retries. So a slow, unreliable line never uses them up.
    """
    before = sum(download.received() for download in downloads)
    with _honouring_retry_after():
        try:
            return attempt()
        except Transient as error:
            if sum(download.received() for download in downloads) <= before:
                raise
            time.sleep(error.retry_after)
            return Completed(name="Interrupted", message=str(error), data=None)


def _until_done(declared: Task[Any, Any], **parameters: Any) -> Any:
    result = None
    while result is None:
        result = declared(**parameters, return_state=True).result()
    return result


@_retried(task_run_name="download {download.file.name}")
def download_file(download: Download, on_bytes: Callable[[], None]) -> Any:
    def attempt() -> Path:
        for _ in download.fetch():
            on_bytes()
        download.finish()
        return download.path

    if download.is_done():
        return Completed(name="Cached", data=download.path)
    return _while_bytes_arrive([download], attempt)


def _downloads(source: Source, settings: SiteSettings) -> list[Download]:
    return [
        Download(file, download_folder(settings.data_dir, source), Http(settings.contact, settings.mirror_login))
        for file in source.files
    ]


@dataclass(frozen=True)
class DumpFiles:
    """The files of a dump, some of which may still be on their way."""

    paths: list[Path]
    size: int  # of all of them, in bytes
    # It waits for a file to be complete and verified, and then gives the numbers of all that are so by then.
    arrivals: Iterator[list[int]]


def _at_hand(paths: list[Path]) -> DumpFiles:
    return DumpFiles(paths, sum(path.stat().st_size for path in paths), iter([list(range(len(paths)))]))


def download_dump(source: Source, settings: SiteSettings, progress: Progress) -> list[Path]:
    with _downloading(source, settings, progress, work_per_byte=0) as files:
        list(files.arrivals)
    return files.paths


@contextmanager
def _downloading(
    source: Source, settings: SiteSettings, progress: Progress, work_per_byte: float
) -> Iterator[DumpFiles]:
    """The transfers go on in other threads until the block ends."""
    downloads = [download.with_size() for download in _downloads(source, settings)]
    check_space(downloads, downloads[0].folder, work_per_byte)
    write_checksums(source, downloads[0].folder)
    total = sum(download.file.size or download.received() for download in downloads)
    given_up = threading.Event()

    def on_bytes() -> None:
        if given_up.is_set():
            raise InterruptedError("The run has ended.")
        progress("download", sum(download.received() for download in downloads), total, "bytes")

    def fetch(download: Download) -> None:
        try:
            _until_done(download_file, download=download, on_bytes=on_bytes)
        except WrongChecksum:  # The file may have changed between two requests, or an old part was damaged.
            note(f"{download.file.name} does not match its checksum. Fetching it once more, from the start.")
            _until_done(download_file, download=download, on_bytes=on_bytes)

    def arrivals(futures: list[Future[None]]) -> Iterator[list[int]]:
        waiting = set(futures)
        while waiting:
            done, waiting = wait(waiting, return_when=FIRST_COMPLETED)
            for future in done:
                future.result()
            on_bytes()
            yield sorted(map(futures.index, done))

    threads = ThreadPoolExecutor(CONNECTIONS)
    try:
        on_bytes()
        # Each thread gets a copy of the context, from which Prefect learns the flow run that a task belongs to.
        futures = [threads.submit(contextvars.copy_context().run, fetch, download) for download in downloads]
        yield DumpFiles([download.path for download in downloads], total, arrivals(futures))
    finally:
        given_up.set()
        threads.shutdown(wait=False, cancel_futures=True)


@_retried(task_run_name="take the first {articles} articles")
def take_first_articles(folder: Path, parts: list[Path | Download], articles: int, progress: Progress) -> Any:
    def write(out: Path) -> cache.Summary:
        write_trial(parts, articles, out / TRIAL, lambda done: progress("first articles", done, articles, "articles"))
        return {}

    return _while_bytes_arrive([part for part in parts if isinstance(part, Download)], partial(cached, folder, write))


def dump_files(plan: Plan, progress: Progress) -> AbstractContextManager[DumpFiles]:
    """The files to extract: the local ones, those that are being downloaded, or a trial's short dump."""
    source, settings = plan.source, plan.settings
    paths = [Path(file.location) for file in source.files] if source.layout == "local" else []
    if settings.max_articles is not None:
        folder = plan.folder("trial", "extract", settings.max_articles)
        parts = paths or _downloads(source, settings)
        trial = _until_done(
            take_first_articles, folder=folder, parts=parts, articles=settings.max_articles, progress=progress
        )
        paths = [trial.folder / TRIAL]
    if paths:
        return nullcontext(_at_hand(paths))
    return _downloading(source, settings, progress, _WORK_PER_BYTE)
