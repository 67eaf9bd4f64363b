"""Writing a command's result into a folder that may hold a user's own files.

There is one rule: a file is replaced or deleted only if zhcorpus wrote it, and it has not changed since. To tell, each
result leaves a hidden record of its files' checksums.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import checksum, filling_folder, is_intact, write_json
from zhcorpus.io.outputs import check_outside_releases


@dataclass(frozen=True)
class ResultFolder:
    path: Path
    kind: str  # A result replaces an earlier one of its own kind, such as "tokenizer", and leaves other kinds alone.
    reserved: Sequence[str]  # patterns of the names that it writes, or that a reader would take for part of it

    def check(self) -> None:
        """Raise if a file that is not ours is in the way. Call this before any long work."""
        self._earlier_files(written=())

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a temporary folder whose files replace the earlier result if the block succeeds."""
        with filling_folder(self.path) as folder:
            yield folder
            checksums = {file.name: checksum(file) for file in sorted(folder.iterdir())}
            write_json(folder / self._record, checksums)
            for file in self._earlier_files(written=checksums):
                file.unlink()

    @property
    def _record(self) -> str:
        return f".zhcorpus-{self.kind}.json"

    def _earlier_files(self, written: Collection[str]) -> list[Path]:
        check_outside_releases(self.path)
        if not self.path.exists():
            return []
        if not self.path.is_dir():
            raise ZhcorpusError(f"{self.path} is a file, and --out needs a folder there.")
        recorded, ours = self._recorded_checksums(), []
        for file in sorted(self.path.iterdir()):
            if file.name in recorded and is_intact(file, recorded[file.name]):
                ours.append(file)
            elif file.name in written or any(fnmatchcase(file.name, pattern) for pattern in self.reserved):
                raise ZhcorpusError(
                    f"{file} is in the way, and zhcorpus did not write it, or it has changed since: "
                    "move it, or choose another --out."
                )
        return ours

    def _recorded_checksums(self) -> dict[str, str]:
        try:
            return dict(json.loads((self.path / self._record).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return {}
