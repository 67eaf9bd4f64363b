"""What a run will make and where, worked out before any work: from checksums, settings and the code's version."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zhcorpus.dump.source import Source
from zhcorpus.io.files import digest, remove
from zhcorpus.release.cache import code_version
from zhcorpus.release.store import Release, Releases
from zhcorpus.settings import Settings, SiteSettings, TrainSettings

_UNDATED = "undated"


def releases_of(settings: SiteSettings, wiki: str) -> Releases:
    return Releases(settings.data_dir.absolute() / wiki)


def download_folder(data_dir: Path, source: Source) -> Path:
    return data_dir.absolute() / source.wiki / "work" / "downloads" / str(source.date)


def recorded_settings(settings: Settings) -> dict[str, Any]:
    """Those that decide a release's content."""
    names = {"variant", "sample", "max_articles", "no_train", "tokenizer"}
    if settings.trains:
        names |= {"extra_text", *TrainSettings.model_fields}
    return settings.model_dump(mode="json", include=names)


def settings_digest(settings: Settings, carried: str | None) -> str:
    """Equal for the releases of one series. Defaults are left out, so that a new setting starts no new series.

    `carried` is the checksum of a fixed tokenizer, which counts instead of its name.
    """
    defaults = recorded_settings(Settings())
    chosen = {name: value for name, value in recorded_settings(settings).items() if value != defaults[name]}
    return digest(chosen | ({"tokenizer": carried} if carried else {}))


@dataclass(frozen=True)
class Plan:
    settings: Settings
    source: Source
    settings_digest: str
    training_inputs: str  # a checksum of the user's own files

    @property
    def releases(self) -> Releases:
        return releases_of(self.settings, self.source.wiki)

    @property
    def digest(self) -> str:
        """The end of the release's name."""
        return digest(self.source.digest, self.settings_digest, self.training_inputs, code_version())[:6]

    @property
    def work(self) -> Path:
        return self.releases.folder / "work" / f"{self.source.date or _UNDATED}-{self.source.digest[:8]}"

    @property
    def label(self) -> str:
        return f"{self.source.wiki} {self.source.date or self.source.files[0].name}"

    def folder(self, step: str, code: str, *key: object, shard: int | None = None) -> Path:
        """Where a step's output lies. `key` is all that it reads, and `code` names its entry in `cache`."""
        name = digest(code_version(code), *key)[:16]
        return self.work / step / (name if shard is None else f"{shard:05}-{name}")

    def has_work_files(self) -> bool:
        """Whether the steps can be gone through again without a download, to mend what is missing in `work/`."""
        folder = download_folder(self.settings.data_dir, self.source)
        at_hand = self.source.layout == "local" or all((folder / file.name).exists() for file in self.source.files)
        return at_hand and self.work.exists()

    def finished(self) -> Release | None:
        """The release that this run would make, or the same dump's from the other layout. Raises if it is damaged."""
        release = self._finished()
        if release:
            release.check()
        return release

    def _finished(self) -> Release | None:
        for release in self.releases.all():
            if release.path.name.endswith(self.digest):
                return release
        other_layout = {"export": "legacy", "legacy": "export"}.get(self.source.layout)
        for release in self.releases.made_from(self.source.date, self.settings_digest, self.training_inputs):
            manifest = release.manifest
            if (manifest["source"]["layout"], manifest["versions"]["code"]) == (other_layout, code_version()):
                return release
        return None


def clear_older_work(current: Path, date: str, settings: Settings) -> None:
    """Remove the work files of other local dumps and of months before `date`, but no dump that this run was given."""
    work = current.parent
    stale = [*(path for path in work.glob("????-??-??-*") if path.name[:10] < date), *work.glob(f"{_UNDATED}-*")]
    if not settings.keep_dumps:
        given = {path.resolve().parent for path in settings.dump}
        stale += [path for path in work.glob("downloads/*") if path.name < date and path.resolve() not in given]
    for path in stale:
        if path != current:
            remove(path)
