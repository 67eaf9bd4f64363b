"""The releases of one wiki, and the links to the current ones. A release is never changed once it has its name."""

import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import is_intact, is_locked, locked, remove, temporary_name, write_text
from zhcorpus.release import links
from zhcorpus.release.links import LATEST, RELEASE_NAME
from zhcorpus.release.manifest import MANIFEST, Manifest, read_manifest
from zhcorpus.release.series import carries_tokenizer_of, choose_the_same_text, in_same_series

_PENDING = ".publishing"  # This file holds a new release's name until the links have been moved to it.
_LAST_RUN = ".last-run"  # This file holds the name of the release that the last run ended with.


@dataclass(frozen=True)
class Release:
    path: Path

    @cached_property
    def manifest_if_readable(self) -> Manifest | None:
        return read_manifest(self.path)

    @property
    def manifest(self) -> Manifest:
        """Raises if the manifest is missing or damaged."""
        if self.manifest_if_readable is None:
            raise self._damaged(MANIFEST)
        return self.manifest_if_readable

    @property
    def date(self) -> str:
        return self.path.name[:10]

    @property
    def is_trial(self) -> bool:
        return self.manifest_if_readable is not None and self.manifest.trial

    @property
    def shrank(self) -> str | None:
        """Why the release was kept aside, if it was."""
        if self.manifest_if_readable and self.manifest.comparison:
            return self.manifest.comparison.shrank
        return None

    @property
    def own_link(self) -> str:
        """The link of its variant and format, such as `latest-zh-tw` or `latest-zh-cn-markdown`."""
        settings = self.manifest.settings
        name = f"{LATEST}-{settings.variant}"
        return name if settings.format == "text" else f"{name}-{settings.format}"

    @property
    def place_in_time(self) -> tuple[str, int, float]:
        """The folder's time only orders the first releases, which have no number. Copying a folder changes it."""
        number = self.manifest.number if self.manifest_if_readable else 0
        return self.date, number, self.path.stat().st_mtime

    def shards(self, split: str = "*") -> list[Path]:
        return sorted((self.path / "corpus").glob(f"{split}-*.parquet"))

    def damage(self) -> list[str]:
        """The files that are missing or changed, and the shards that the manifest does not list."""
        if self.manifest_if_readable is None:
            return [MANIFEST]
        listed = self.manifest.files
        changed = [name for name, file in listed.items() if not is_intact(self.path / name, file.sha256)]
        shards = [f"corpus/{shard.name}" for shard in self.shards()]
        return changed + [name for name in shards if name not in listed]

    def check(self) -> None:
        damage = self.damage()
        if damage:
            raise self._damaged(damage[0])

    def _damaged(self, file: str) -> ZhcorpusError:
        return ZhcorpusError(f"The release {self.path} is damaged ({file}): move it away, and run again.")


@dataclass(frozen=True)
class Releases:
    folder: Path

    @contextmanager
    def locked(self, on_wait: Callable[[str], None]) -> Iterator[None]:
        """Let one process write at a time. First mend what a killed one left, and links that were copied as folders."""
        with locked(self.folder / ".lock", lambda: on_wait(f"Waiting for another run on {self.folder}.")):
            for pattern in (".*.tmp", "work/*/*/.*.tmp"):
                for leftover in self.folder.glob(pattern):
                    remove(leftover)
            links.restore(self.folder, on_wait)
            yield

    def is_locked(self) -> bool:
        return is_locked(self.folder / ".lock")

    def all(self) -> list[Release]:
        """Oldest first."""
        paths = (path for path in self.folder.glob("*") if RELEASE_NAME.fullmatch(path.name) and path.is_dir())
        return sorted(map(Release, paths), key=lambda release: release.place_in_time)

    def _readable(self) -> list[Release]:
        return [release for release in self.all() if release.manifest_if_readable]

    def next_number(self, date: str) -> int:
        return 1 + max((release.manifest.number for release in self._readable() if release.date == date), default=0)

    def made_from(self, date: str | None, series: str, training_inputs: str) -> list[Release]:
        """The releases of one date, series and set of training files, whichever layout and version made them."""
        return [
            release
            for release in self._readable()
            if (release.date, release.manifest.series, release.manifest.training_inputs)
            == (date, series, training_inputs)
        ]

    def latest(self, link: str = LATEST) -> Release | None:
        name = links.read(self.folder / link)
        return Release(self.folder / name) if name and (self.folder / name).is_dir() else None

    def links_to(self, release: Release) -> list[str]:
        return [link.name for link in links.in_folder(self.folder) if self.latest(link.name) == release]

    def is_accepted(self, release: Release) -> bool:
        """A release that shrank is accepted once it is promoted. It stays so when a later one has followed it."""
        if not release.shrank or self.links_to(release):
            return True
        comparisons = (later.manifest.comparison for later in self._readable())
        return any(comparison and comparison.previous == release.path.name for comparison in comparisons)

    def is_continued(self, release: Release, by: Manifest) -> bool:
        """Whether `by` is no older, and is in the release's series or carries a tokenizer of that series."""
        if release.manifest_if_readable is None or by.date < release.date:
            return False
        series = [other.manifest for other in self._readable() if in_same_series(other.manifest, release.manifest)]
        return in_same_series(release.manifest, by) or any(carries_tokenizer_of(by, member) for member in series)

    def previous(self, new: Manifest) -> Release | None:
        """The release that a new one is compared with: the last accepted and intact one of its series.

        If the series has none, a release with another tokenizer will do, since it is the text that must not shrink.
        """
        earlier = [release for release in reversed(self._readable()) if release.date <= new.date]
        of_series = [release for release in earlier if self.is_continued(release, by=new)]
        alike = [release for release in earlier if choose_the_same_text(release.manifest, new)]
        for release in of_series + alike:
            if self.is_accepted(release) and not release.damage():
                return release
        return None

    def expect(self, release: Release) -> None:
        """Note that this release is about to appear. If the run is killed then, the next one still moves the links."""
        write_text(self.folder / _PENDING, release.path.name)

    @contextmanager
    def ending_with(self, release: Release) -> Iterator[bool]:
        """Move the links that may move to a run's release. Yield whether it is new, which it is for one run only."""
        is_new = links.read(self.folder / _PENDING) == release.path.name
        if links.read(self.folder / _LAST_RUN) != release.path.name:
            write_text(self.folder / _LAST_RUN, release.path.name)
        current = self.latest()
        if current and current.manifest_if_readable and not self.latest(current.own_link):
            links.point(self.folder / current.own_link, current.path.name)  # The first versions made only `latest`.
        for link in (release.own_link, LATEST):
            is_due = is_new or self.latest(link) is None
            if is_due and self._why_it_stays(link, release.manifest) is None:
                links.point(self.folder / link, release.path.name)
        yield is_new
        if is_new:
            (self.folder / _PENDING).unlink()

    def _why_it_stays(self, link: str, new: Manifest) -> str | None:
        """A link does not move to a new release if that could surprise someone who relies on it."""
        current = self.latest(link)
        if new.comparison and new.comparison.shrank:
            return "this release was kept aside"
        if current is None or current.is_trial or self.is_continued(current, by=new):
            return None
        if new.date < current.date:
            return f"{current.path.name} is newer"
        return f"{current.path.name} was made with other settings"

    def why_latest_stays(self, new: Manifest) -> str | None:
        reason = self._why_it_stays(LATEST, new)
        return f"`{LATEST}` was not moved to this release, because {reason}." if reason else None

    def promote(self, release: Release, keep_latest: bool = False) -> list[str]:
        """Point the release's own link at it, and `latest` too unless that is to be kept. Return the links' names."""
        moved = [release.own_link] if keep_latest else [LATEST, release.own_link]
        for link in moved:
            links.point(self.folder / link, release.path.name)
        return moved

    def promote_command(self, release: Release) -> str:
        """The command leaves `latest` alone if that belongs to another variant or format."""
        words = ["zhcorpus", "releases", "promote", str(release.path)]
        if self.latest_is_of_another_kind(release):
            words.append("--keep-latest")
        return shlex.join(words)

    def latest_is_of_another_kind(self, release: Release) -> bool:
        latest = self.latest()
        return bool(latest and latest.manifest_if_readable and latest.own_link != release.own_link)

    def prunable(self, keep: int, spare_last_run: bool = False) -> list[Release]:
        """All but the `keep` newest, those that a link points at, and one whose run is still to be finished."""
        notes = [_PENDING, _LAST_RUN] if spare_last_run else [_PENDING]
        in_use = {links.read(self.folder / note) for note in notes}
        releases = self.all()
        old = releases[: max(len(releases) - keep, 0)]
        return [release for release in old if release.path.name not in in_use and not self.links_to(release)]

    def delete(self, release: Release) -> None:
        doomed = temporary_name(release.path)  # It is renamed first, so that nobody sees half a release.
        release.path.rename(doomed)
        shutil.rmtree(doomed)


def wikis(data_dir: Path, only: str | None = None) -> list[Releases]:
    found = (Releases(folder) for folder in sorted(data_dir.absolute().glob("[!.]*")) if only in (None, folder.name))
    return [releases for releases in found if releases.all()]


def find_release(name: str, data_dir: Path, wiki: str | None = None) -> Release:
    """`name` is a release's folder, or a name in the data directory."""
    places = [Path(name), data_dir / name, *(releases.folder / name for releases in wikis(data_dir, wiki))]
    found = {path for path in map(links.followed, places) if path.is_dir() and RELEASE_NAME.fullmatch(path.name)}
    if len(found) != 1:
        problem = "several wikis' releases: add --wiki" if found else "no release: `zhcorpus releases list` shows them"
        raise ZhcorpusError(f"In {data_dir}, {name} names {problem}.")
    return Release(found.pop())
