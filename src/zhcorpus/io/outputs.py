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
from zhcorpus.io.texts import COMPRESSED, Format, format_of, format_suffix

STANDARD_OUTPUT = Path("-")
# A name that ends in one of these promises something that we do not write. Any other unknown suffix is plain text.
_NOT_WRITTEN = {
    *(".xls", ".xlsx", ".pdf", ".docx", ".pq"),
    *(".arrow", ".feather", ".orc", ".avro", ".db", ".sqlite", ".pkl", ".npy", ".h5"),
    *(".zip", ".7z", ".rar", ".tar", ".tgz", ".lz4", ".br", ".lzma", ".zstd", ".gzip"),
}
# These are text with a structure. We do not make one, but a conversion keeps the one that its input has.
_STRUCTURED_TEXT = {".csv", ".tsv", ".xml", ".html", ".yaml", ".yml"}
_PARTS_OF_A_RELEASE = ("corpus", "tokenizer", "manifest.json", "report.html")


def format_for(out: Path, asked: Format | None, default: Format, keeps_structure: bool = False) -> Format:
    """`asked` is the value of --to. `default` is for a name that tells no format, such as `-`."""
    is_compressed = out.suffix.lower() in COMPRESSED
    suffix = format_suffix(out)
    if suffix in _NOT_WRITTEN or (suffix in _STRUCTURED_TEXT and not keeps_structure):
        raise ZhcorpusError(
            f"zhcorpus does not write {suffix} files. Name {out} .parquet, or else .txt or .jsonl, "
            f"perhaps with one of {', '.join(COMPRESSED)} after it."
        )
    named = format_of(out) if suffix else None
    if asked and named and asked != named and (named != "text" or suffix == ".txt"):
        raise ZhcorpusError(f"--to {asked} does not go with the name {out}.")
    kind = asked or named or default
    if kind == "parquet" and is_compressed:
        raise ZhcorpusError(f"Parquet is compressed already: leave {out.suffix} off {out}.")
    return kind


def is_release(folder: Path) -> bool:
    return (folder / "manifest.json").is_file() and (folder / "corpus").is_dir()


def check_outside_releases(out: Path) -> None:
    """`out` may be relative, or lead through symbolic links."""
    real = local_path(out).resolve()
    if any(map(is_release, (real, *real.parents))):
        raise ZhcorpusError(f"{out} is in a release, which is never changed: write to another place.")


def _refuse_to_damage_a_release(out: Path) -> None:
    """A new file beside a release's own does no harm."""
    real = out.resolve()
    for release in filter(is_release, real.parents):
        if real.relative_to(release).parts[0] in _PARTS_OF_A_RELEASE:
            raise ZhcorpusError(f"Writing {out} would damage the release {release}: choose another place.")


def check_output_folder(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise ZhcorpusError(f"{out} is a file, and --out names a folder.")
    check_outside_releases(out)


def not_ours(path: Path) -> ZhcorpusError:
    return ZhcorpusError(f"{path} would be replaced, and zhcorpus did not write it: move it, or choose another --out.")


def is_stream(out: Path) -> bool:
    """Whether `out` is written to as it is, and not replaced: standard output, a FIFO or a device."""
    if out == STANDARD_OUTPUT or out.absolute().parent in (Path("/dev/fd"), Path("/proc/self/fd")):
        return True
    return out.absolute() == Path("/dev/stdout") or (out.exists() and not out.is_file())


@contextmanager
def output_file(out: Path) -> Iterator[BinaryIO]:
    """A file appears whole or not at all, at the end of any symlink, and has the mode of the one that it replaces."""
    if out == STANDARD_OUTPUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif out.is_dir():
        raise ZhcorpusError(f"{out} is a folder: name a file.")
    elif is_stream(out):
        with out.open("ab") as stream:
            yield stream
    else:
        target = local_path(out).resolve()
        _refuse_to_damage_a_release(out)
        with replacing(target) as temporary, temporary.open("wb") as file:
            if target.exists():
                shutil.copymode(target, temporary)
            yield file


class _Unclosed(io.RawIOBase):
    """Each layer of a stream closes the one below it. This layer keeps the file itself open."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        return self._file.write(content)


def text_stream(file: BinaryIO, name: Path) -> TextIO:
    """UTF-8, compressed as `name` says. A lone surrogate is written as JSON would escape it."""
    binary = io.BufferedWriter(_Unclosed(file))
    if name.suffix.lower() in COMPRESSED:
        binary = COMPRESSED[name.suffix.lower()](binary, "wb")
    return io.TextIOWrapper(binary, encoding="utf-8", errors="backslashreplace", newline="\n")
