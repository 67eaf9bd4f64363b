"""The place that a user names for a command's output. A file gets the format that its name asks for, or is refused."""

import io
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import local_path, replacing
from zhcorpus.io.texts import COMPRESSED, FORMATS, Format, format_suffix

STANDARD_OUTPUT = Path("-")
_WRITTEN: dict[str, Format] = {**FORMATS, ".md": "text"}
_PARTS_OF_A_RELEASE = ("corpus", "tokenizer", "manifest.json", "report.html")


def format_for(out: Path, asked: Format | None, default: Format) -> Format:
    """Return the format that the suffix tells, or else `asked`, which is --to. With neither, it is `default`."""
    suffix = format_suffix(out)
    named = _WRITTEN.get(suffix)
    if suffix and not (named or asked):
        raise ZhcorpusError(
            f"zhcorpus does not write {suffix} files. Name {out} .parquet, or else .txt or .jsonl, perhaps with one of "
            f"{', '.join(COMPRESSED)} after it. To keep this name, give the format with --to."
        )
    if asked and named and asked != named and (asked, named) != ("doc", "text"):
        raise ZhcorpusError(f"--to {asked} does not go with the name {out}.")
    kind = asked or named or default
    if kind == "parquet":
        refuse_compressed(out)
    return kind


def refuse_compressed(parquet_file: Path) -> None:
    if parquet_file.suffix.lower() in COMPRESSED:
        raise ZhcorpusError(f"Parquet is compressed already: leave {parquet_file.suffix} off {parquet_file}.")


def is_release(folder: Path) -> bool:
    return (folder / "manifest.json").is_file() and (folder / "corpus").is_dir()


def check_outside_releases(out: Path) -> None:
    """Refuse a place inside a release, also one that is relative or leads through symbolic links."""
    real = local_path(out).resolve()
    if any(map(is_release, (real, *real.parents))):
        raise ZhcorpusError(f"{out} is in a release, which is never changed: write to another place.")


def _refuse_to_damage_a_release(out: Path) -> None:
    """Refuse a release's own files and folders. A new file beside them does no harm."""
    real = out.resolve()
    for release in filter(is_release, real.parents):
        if real.relative_to(release).parts[0] in _PARTS_OF_A_RELEASE:
            raise ZhcorpusError(f"Writing {out} would damage the release {release}: choose another place.")


def is_stream(out: Path) -> bool:
    """Whether `out` is written to as it is, and not replaced: standard output, a FIFO or a device."""
    if out == STANDARD_OUTPUT or out.absolute().parent in (Path("/dev/fd"), Path("/proc/self/fd")):
        return True
    return out.absolute() == Path("/dev/stdout") or (out.exists() and not out.is_file())


def check_output_file(out: Path) -> None:
    if out.is_dir():
        raise ZhcorpusError(f"{out} is a folder: name a file.")
    if not is_stream(local_path(out)):
        _refuse_to_damage_a_release(out)


@contextmanager
def output_file(out: Path) -> Iterator[BinaryIO]:
    """Open a command's output for writing.

    A file appears whole or not at all, at the end of any symlink, and has the mode of the one that it replaces.
    """
    check_output_file(out)
    if out == STANDARD_OUTPUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif is_stream(out):
        with out.open("ab") as stream:
            yield stream
    else:
        target = out.resolve()
        with replacing(target) as temporary, temporary.open("wb") as file:
            if target.exists():
                shutil.copymode(target, temporary)
            yield file


class _KeepOpen(io.RawIOBase):
    """A layer that keeps a file open when the streams above it are closed."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        return self._file.write(content)


def text_stream(file: BinaryIO, name: Path) -> TextIO:
    """Wrap a file to write UTF-8, compressed as `name` says. A lone surrogate is written as JSON would escape it."""
    binary = io.BufferedWriter(_KeepOpen(file))
    if name.suffix.lower() in COMPRESSED:
        binary = COMPRESSED[name.suffix.lower()](binary, "wb")
    return io.TextIOWrapper(binary, encoding="utf-8", errors="backslashreplace", newline="\n")
