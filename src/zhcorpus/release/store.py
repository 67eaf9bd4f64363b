"""The releases of one wiki, and the `latest` link. A release is never changed once it has its name."""

import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import is_intact, locked, remove, sync, temporary_name
from zhcorpus.release.manifest import MANIFEST, Manifest, read_manifest
from zhcorpus.release.series import in_same_series

_NAME = re.compile(r"\d{4}-\d\d-\d\d-[0-9a-f]{6}")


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

    def precedes(self, later: Manifest) -> bool:
        """Whether this release is in the same series as `later`, and no newer."""
        if self.manifest_if_readable is None:
            return False
        return self.date <= later.date and in_same_series(self.manifest, later)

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
        """Let one process write at a time, and first remove the temporary files that a killed one left."""
        with locked(self.folder / ".lock", lambda: on_wait(f"Waiting for another run on {self.folder}.")):
            for pattern in (".*.tmp", "work/*/*/.*.tmp"):
                for leftover in self.folder.glob(pattern):
                    remove(leftover)
            yield

    def all(self) -> list[Release]:
        """Oldest first."""
        paths = (path for path in self.folder.glob("*") if _NAME.fullmatch(path.name) and path.is_dir())
        return [Release(path) for path in sorted(paths, key=lambda path: (path.name[:10], path.stat().st_mtime))]

    def made_from(self, date: str | None, series: str, training_inputs: str) -> list[Release]:
        """The releases of one date, series and set of training files, whichever layout and version made them."""
        readable = [release for release in self.all() if release.date == date and release.manifest_if_readable]
        return [
            release
            for release in readable
            if release.manifest.series == series and release.manifest.training_inputs == training_inputs
        ]

    def latest(self) -> Release | None:
        link = self.folder / "latest"
        if link.is_symlink() and link.exists():
            return Release(self.folder / link.resolve().name)
        return None

    def previous(self, new: Manifest) -> Release | None:
        """The release that a new one is compared with: the last accepted and intact one that precedes it."""
        latest = self.latest()
        for release in reversed(self.all()):
            is_accepted = release == latest or not release.shrank
            if release.precedes(new) and is_accepted and not release.damage():
                return release
        return None

    def advance(self, release: Release) -> None:
        """Move `latest` to a new release, unless that could surprise someone who relies on it."""
        if release.shrank:
            return
        latest = self.latest()
        if latest is None or latest.is_trial or latest.precedes(release.manifest):
            self.promote(release)

    def promote(self, release: Release) -> None:
        link = temporary_name(self.folder / "latest")
        link.symlink_to(release.path.name, target_is_directory=True)
        link.replace(self.folder / "latest")
        sync(self.folder)

    def promote_command(self, release: Release) -> str:
        return shlex.join(["zhcorpus", "releases", "promote", str(release.path)])

    def prunable(self, keep: int) -> list[Release]:
        """All but `latest` and the `keep` newest."""
        releases, latest = self.all(), self.latest()
        return [release for release in releases[: max(len(releases) - keep, 0)] if release != latest]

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
    found = {path.resolve() for path in places if path.is_dir() and _NAME.fullmatch(path.resolve().name)}
    if len(found) != 1:
        problem = "several wikis' releases: add --wiki" if found else "no release: `zhcorpus releases list` shows them"
        raise ZhcorpusError(f"In {data_dir}, {name} names {problem}.")
    return Release(found.pop())
