"""The releases of one wiki, and the `latest` link. A release is never changed once it has its name."""

import json
import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import is_intact, locked, remove, sync, temporary_name

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_NAME = re.compile(r"\d{4}-\d\d-\d\d-[0-9a-f]{6}")
_KEYS = {"trial", "source", "settings_digest", "training_inputs", "versions", "counts", "comparison", "files"}


@dataclass(frozen=True)
class Release:
    path: Path

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """Empty if it cannot be read."""
        try:
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            version = int(manifest["format_version"])
        except (OSError, ValueError, KeyError, TypeError):
            return {}
        if version > FORMAT_VERSION:
            raise ZhcorpusError(f"{self.path} has format {version}, which needs a newer zhcorpus.")
        return dict(manifest) if manifest.keys() >= _KEYS else {}

    @property
    def date(self) -> str:
        return self.path.name[:10]

    @property
    def settings_digest(self) -> str | None:
        return self.manifest.get("settings_digest")

    @property
    def shrank(self) -> str | None:
        """Why it was kept aside, if it was."""
        return (self.manifest.get("comparison") or {}).get("shrank")

    def shards(self, split: str = "*") -> list[Path]:
        return sorted((self.path / "corpus").glob(f"{split}-*.parquet"))

    def damage(self) -> list[str]:
        """The files that are missing, changed, or shards too many."""
        if not self.manifest:
            return [MANIFEST]
        files = self.manifest["files"]
        extra = [name for shard in self.shards() if (name := f"corpus/{shard.name}") not in files]
        return [name for name, file in files.items() if not is_intact(self.path / name, file["sha256"])] + extra

    def check(self) -> None:
        if damage := self.damage():
            raise ZhcorpusError(f"The release {self.path} is damaged ({damage[0]}): move it away, and run again.")


@dataclass(frozen=True)
class Releases:
    folder: Path

    @contextmanager
    def locked(self, on_wait: Callable[[str], None]) -> Iterator[None]:
        """One writer at a time. What an earlier one left half done is removed."""
        with locked(self.folder / ".lock", lambda: on_wait(f"Waiting for another run on {self.folder}.")):
            for pattern in (".*.tmp", "work/*/*/.*.tmp"):
                for leftover in self.folder.glob(pattern):
                    remove(leftover)
            yield

    def all(self) -> list[Release]:
        """Oldest first."""
        paths = (path for path in self.folder.glob("*") if _NAME.fullmatch(path.name) and path.is_dir())
        return [Release(path) for path in sorted(paths, key=lambda path: (path.name[:10], path.stat().st_mtime))]

    def made_from(self, date: str | None, settings_digest: str, training_inputs: str) -> list[Release]:
        """Those of one month and one recipe, from whichever layout and version."""
        peers = (r for r in self.all() if (r.date, r.settings_digest) == (date, settings_digest))
        return [release for release in peers if release.manifest["training_inputs"] == training_inputs]

    def latest(self) -> Release | None:
        link = self.folder / "latest"
        return Release(self.folder / link.resolve().name) if link.is_symlink() and link.exists() else None

    def previous(self, settings_digest: str, date: str) -> Release | None:
        """The release that a new one is compared with: the newest accepted one of its settings, and no newer."""
        latest = self.latest()
        peers = [r for r in self.all() if r.settings_digest == settings_digest and r.date <= date]
        return next((r for r in reversed(peers) if (r == latest or not r.shrank) and not r.damage()), None)

    def advance(self, release: Release) -> None:
        """Move `latest` where that cannot surprise anyone who relies on it."""
        latest = self.latest()
        follows = latest and latest.settings_digest == release.settings_digest and latest.date <= release.date
        if not release.shrank and (latest is None or latest.manifest.get("trial") or follows):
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
        doomed = temporary_name(release.path)  # so that no half-deleted release is ever seen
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
