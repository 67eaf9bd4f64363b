"""Finding a complete dump on Wikimedia's dump site or a mirror, in whichever layout it has."""

import json
import re
from dataclasses import dataclass

from zhcorpus.dump.fetch.http import Http, NoConnection, NotFound
from zhcorpus.dump.source import DumpFile, Source, parse_checksums
from zhcorpus.errors import TryLater, ZhcorpusError

_LISTED_DATE = re.compile(r'href="(?:[^"]*/)?(\d{4})-?(\d\d)-?(\d\d)/?"')
_FILE_NAME = re.compile(r"\w[\w.-]*")  # it must not lead out of the download folder
_FIRST_PAGE = re.compile(r"-p(\d+)[pr]")
# Multistream comes first, and then pages-articles in one stream. Of each, the parts come before the joined file,
# because two parts can be fetched at once, and the first can be extracted while the others arrive.
_LEGACY_JOBS = (
    "articlesmultistreamdump",
    "articlesmultistreamdumprecombine",
    "articlesdump",
    "articlesdumprecombine",
)
_MIRROR_PREFIX = "/dumps"  # Mirrors of the whole site keep the legacy dumps in this folder.
_OTHER_WAYS = (
    "Set HTTPS_PROXY, name another site with --mirror, or fetch the dump elsewhere and pass --dump. "
    "docs/tutorial.zh-CN.md lists the mirrors, and shows a proxy and a jump host."
)


class NoSuchDump(TryLater):
    """The site has no complete dump of that date: not yet, or no longer."""


@dataclass(frozen=True)
class Site:
    mirror: str
    wiki: str
    http: Http

    def find(self, date: str) -> Source:
        """The dump of a date, or the newest for `latest`."""
        try:
            return self._newest() if date == "latest" else self._dated(date)
        except NoConnection as error:
            raise TryLater(f"{error} {_OTHER_WAYS}") from error

    def _newest(self) -> Source:
        dates = self._dates()
        for date in reversed(dates):
            if source := self._complete(date):
                return source
        raise NoSuchDump(f"{self.mirror} has no complete dump of {self.wiki}. {self._choices(dates)}")

    def _dated(self, date: str) -> Source:
        if source := self._complete(date):
            return source
        dates = self._dates()
        problem = "is not complete yet" if date in dates else f"is not on {self.mirror}"
        raise NoSuchDump(f"The {self.wiki} dump of {date} {problem}. {self._choices(dates)}")

    def _choices(self, dates: list[str]) -> str:
        return f"The dates there are {', '.join(dates)}." if dates else "It lists no dates: check --wiki and --mirror."

    def _complete(self, date: str) -> Source | None:
        """The export is the last choice, because it has been found to lack pages and text that the legacy dump has."""
        for folder in self._legacy_folders():
            if files := self._legacy_files(f"{folder}{date.replace('-', '')}/"):
                return Source(self.wiki, date, "legacy", _in_page_order(files))
        if files := self._export_files(f"{self._export_folder()}{date}/xml/bzip2/"):
            return Source(self.wiki, date, "export", _in_page_order(files))
        return None

    def _export_folder(self) -> str:
        return f"{self.mirror}/other/mediawiki_content_current/{self.wiki}/"

    def _legacy_folders(self) -> list[str]:
        is_wikimedia = self.mirror.endswith("//dumps.wikimedia.org")
        prefixes = [""] if is_wikimedia else ["", _MIRROR_PREFIX]
        return [f"{self.mirror}{prefix}/{self.wiki}/" for prefix in prefixes]

    def _dates(self) -> list[str]:
        listings = "".join(map(self._text, [self._export_folder(), *self._legacy_folders()]))
        return sorted({"-".join(date) for date in _LISTED_DATE.findall(listings)})

    def _export_files(self, folder: str) -> list[DumpFile]:
        text = self._text(f"{folder}SHA256SUMS")
        checksums = parse_checksums(text)
        if text.strip() and not checksums:
            raise _unreadable(f"{folder}SHA256SUMS")
        return [
            DumpFile(name, folder + name, "sha256", sha) for name, sha in checksums.items() if name.endswith(".bz2")
        ]

    def _legacy_files(self, folder: str) -> list[DumpFile]:
        text = self._text(f"{folder}dumpstatus.json")
        try:
            jobs = json.loads(text)["jobs"] if text else {}
            for job in (jobs.get(name, {}) for name in _LEGACY_JOBS):
                files = {name: file for name, file in job.get("files", {}).items() if "index" not in name}
                if job.get("status") == "done" and files and all("sha1" in file for file in files.values()):
                    return [
                        DumpFile(name, folder + name, "sha1", f["sha1"], f.get("size")) for name, f in files.items()
                    ]
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise _unreadable(f"{folder}dumpstatus.json") from error
        return []

    def _text(self, url: str) -> str:
        """Empty if there is no such file."""
        try:
            with self.http.open(url) as response:
                return response.content.decode(errors="replace")
        except NotFound:
            return ""


def _unreadable(url: str) -> TryLater:
    return TryLater(f"{url} is not a list of dump files. A proxy or a login page may have answered in its place.")


def _in_page_order(files: list[DumpFile]) -> tuple[DumpFile, ...]:
    for file in files:
        if not _FILE_NAME.fullmatch(file.name):
            raise ZhcorpusError(f"The dump site lists {file.name!r}, which is not a plain file name.")
    return tuple(sorted(files, key=lambda file: (_first_page(file.name), file.name)))


def _first_page(name: str) -> int:
    found = _FIRST_PAGE.search(name)
    return int(found[1]) if found else 0
