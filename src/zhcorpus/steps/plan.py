"""What a run will make and where, worked out before any work: from checksums, settings and the code's version."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zhcorpus.dump.source import Source, dump_digest
from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import digest, remove
from zhcorpus.release.series import recorded_settings, series_of
from zhcorpus.release.store import Release, Releases
from zhcorpus.settings import Settings, SiteSettings
from zhcorpus.steps.cache import code_version

_UNDATED = "undated"


def releases_of(settings: SiteSettings, wiki: str) -> Releases:
    return Releases(settings.data_dir.absolute() / wiki)


def download_folder(data_dir: Path, source: Source) -> Path:
    return data_dir.absolute() / source.wiki / "work" / "downloads" / str(source.date)


@dataclass(frozen=True)
class Plan:
    settings: Settings
    source: Source
    carried_checksum: str | None  # of the tokenizer that --tokenizer names
    training_inputs: str  # a checksum of the user's own training files and rules

    @property
    def releases(self) -> Releases:
        return releases_of(self.settings, self.source.wiki)

    @property
    def series(self) -> str:
        return series_of(self.settings, self.carried_checksum)

    @property
    def values_used(self) -> dict[str, Any]:
        """All that the settings contribute to a release, defaults included. Release names and cache keys hold this."""
        values = recorded_settings(self.settings)
        values["tokenizer"] = self.carried_checksum
        if self.settings.trains:
            values["special_tokens"] = self.settings.special_tokens
            values["roles"] = self.settings.roles
        return values

    @property
    def digest(self) -> str:
        """The end of the release's name."""
        return self._digest_for(self.source.digest)

    def _digest_for(self, dump: str) -> str:
        return digest(dump, self.values_used, self.training_inputs, code_version())[:6]

    @property
    def work(self) -> Path:
        return self.releases.folder / "work" / f"{self.source.date or _UNDATED}-{self.source.digest[:8]}"

    @property
    def label(self) -> str:
        return f"{self.source.wiki} {self.source.date or self.source.files[0].name}"

    def folder(self, step: str, code: str, *key: object, shard: int | None = None) -> Path:
        """The folder for a step's output. `key` is all that the step reads, and `code` is a key of `cache.CODE`."""
        name = digest(code_version(code), *key)[:16]
        if shard is not None:
            name = f"{shard:05}-{name}"
        return self.work / step / name

    def has_work_files(self) -> bool:
        """Whether the steps can run again without a download, so as to mend what is missing in `work/`."""
        if not self.work.exists():
            return False
        folder = download_folder(self.settings.data_dir, self.source)
        return self.source.layout == "local" or all((folder / file.name).exists() for file in self.source.files)

    @contextmanager
    def watching_work(self) -> Iterator[None]:
        """Say what to do if `work/` is deleted under a run. The only SQLite file that a step opens lies there."""
        work = self.work.parent
        try:
            yield
        except (FileNotFoundError, sqlite3.OperationalError) as error:
            if str(work) not in f"{error} {getattr(error, 'filename', '')}" and "unable to open" not in str(error):
                raise
            raise ZhcorpusError(
                f"A file in {work} was removed during the run: run again, which makes only what is missing."
            ) from error

    def finished(self) -> Release | None:
        """The release that this run would make, if it exists already. Raises if it is damaged."""
        releases = self.releases.all()
        found = [release for release in releases if release.path.name.endswith(self.digest)]
        found = found or [release for release in releases if self._differs_only_in_layout(release)]
        if not found:
            return None
        found[0].check()
        return found[0]

    def _differs_only_in_layout(self, release: Release) -> bool:
        """The site publishes a month's pages in several layouts. A release from one of them stands for all."""
        if release.date != self.source.date or release.manifest_if_readable is None:
            return False
        source = release.manifest.source
        if "local" in (source.layout, self.source.layout):
            return False
        has_same_names = [file.name for file in source.files] == [file.name for file in self.source.files]
        if source.layout == self.source.layout and has_same_names:
            return False  # The site has made the same files again, with other content.
        checksums = [file.sha256 or file.sha1 or "" for file in source.files]
        return release.path.name.endswith(self._digest_for(dump_digest(release.date, checksums)))


def clear_older_work(current: Path, date: str, settings: Settings) -> None:
    """Remove the work files of undated dumps and of months before `date`. A dump given with --dump is never removed."""
    work = current.parent
    stale = [path for path in work.glob("????-??-??-*") if path.name[:10] < date]
    stale += work.glob(f"{_UNDATED}-*")
    if not settings.keep_dumps:
        given = {path.resolve().parent for path in settings.dump}
        stale += [path for path in work.glob("downloads/*") if path.name < date and path.resolve() not in given]
    for path in stale:
        if path != current:
            remove(path)
