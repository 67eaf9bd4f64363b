"""The files that an input stands for. It may be a file, a pipe, a folder of files, or a release."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.formats import format_by_name
from zhcorpus.inputs.reading import column_names, records
from zhcorpus.inputs.shapes import column_keys, no_column
from zhcorpus.io import texts
from zhcorpus.io.outputs import is_release
from zhcorpus.release import links
from zhcorpus.release.store import Release
from zhcorpus.settings import TextOptions

_ABOUT_THE_DATA = re.compile(
    r"(?:readme|licen[cs]e)(?:[_-]\w+|(?:[._-].*)?\.(?:md|rst|txt))?|dataset_infos?\.json", re.I
)
_NUMBERED_SHARD = re.compile(r".+-[0-9]{5}-of-([0-9]{5})\.parquet")


@dataclass(frozen=True)
class Input:
    path: Path  # as the user has named it
    options: TextOptions
    train: Sequence[Path]
    validation: Sequence[Path] = ()
    is_release: bool = False


def as_paths(inputs: Sequence[str | Path] | str | Path) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | Path) else [Path(name) for name in inputs]


@contextmanager
def open_inputs(paths: Sequence[Path], options: TextOptions, with_splits: bool = True) -> Iterator[list[Input]]:
    """Find the files of each input, and check the columns. A pipe can be read only once, so it is copied to a file."""
    with tempfile.TemporaryDirectory(prefix="zhcorpus-") as folder:
        inputs = [find_input(path, options, with_splits) for path in paths]
        for number, source in enumerate(inputs):
            if is_pipe(source.path):
                inputs[number] = replace(source, train=[_copy(source.path, Path(folder, str(number)))])
        yield with_columns_checked(inputs, options)


def is_pipe(path: Path) -> bool:
    return path.exists() and not (path.is_file() or path.is_dir())


def _copy(pipe: Path, folder: Path) -> Path:
    folder.mkdir()
    with pipe.open("rb") as source, (folder / pipe.name).open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return folder / pipe.name


def find_input(path: Path, options: TextOptions, with_splits: bool = True) -> Input:
    """Find the files that `path` stands for. `with_splits` says that a data set gives only its two splits."""
    if not path.exists():
        raise ZhcorpusError(f"{path} is not there.")
    if with_splits and (found := find_splits(path, options)):
        return found
    return Input(path, options, data_files(path) if path.is_dir() else [path])


def find_splits(path: Path, options: TextOptions) -> Input | None:
    """Find the shards of a release, which is checked first, or of a folder that names its files as a release does."""
    release = release_at(path)
    if release:
        release.check()
        return Input(path, options, release.shards("train"), release.shards("validation"), is_release=True)
    train, validation = _shards(path, "train"), _shards(path, "validation")
    if train or validation:
        return Input(path, options, train, validation)
    return None


def release_at(path: Path) -> Release | None:
    """The release that `path` is, or links to, or is the `corpus` folder of."""
    real = links.followed(path)
    folder = real.parent if real.name == "corpus" else real
    return Release(folder) if is_release(folder) else None


def _shards(folder: Path, split: str) -> list[Path]:
    """The Parquet files of one split of a data set. A name such as `train-00000-of-00003` tells if one is missing."""
    corpus = folder / "corpus" if (folder / "corpus").is_dir() else folder
    shards = sorted(corpus.glob(f"{split}-*.parquet"))
    numbered = [found for shard in shards if (found := _NUMBERED_SHARD.fullmatch(shard.name))]
    if numbered and len(numbered) < int(numbered[0][1]):
        raise ZhcorpusError(
            f"{corpus} has only {len(numbered)} of its {int(numbered[0][1])} {split} shards: "
            "copy it again, or name the files that you want."
        )
    return shards


def data_files(folder: Path) -> list[Path]:
    """List the files in and below a folder whose names tell a format, or have no suffix."""
    readable = (path for path in _all_files(folder) if format_by_name(path) or not texts.format_suffix(path))
    files = [path for path in readable if not _ABOUT_THE_DATA.fullmatch(path.name)]
    if not files:
        raise ZhcorpusError(
            f"{folder} is not a release, and no name in it says that a file is text, source code, CSV, JSON or "
            "Parquet: name the files in it."
        )
    return files


def _all_files(folder: Path) -> Iterator[Path]:
    """Yield the files in and below a folder, in the order of their names, without hidden ones."""
    if is_release(folder):
        raise ZhcorpusError(f"The folder that you named holds the release {folder}: name a release itself.")
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__MACOSX":
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # A link to a folder above would never end.
            yield from _all_files(path)


def unread_files(path: Path, with_splits: bool) -> list[Path]:
    """List the files of a folder that `find_input` leaves out."""
    if not path.is_dir() or release_at(path):
        return []
    found = find_input(path, TextOptions(), with_splits)
    read = {*found.train, *found.validation}
    return [file for file in _all_files(path) if file not in read]


def with_columns_checked(inputs: list[Input], options: TextOptions) -> list[Input]:
    """Refuse a column that no input has. Beside other inputs, a release is read by its `text`."""
    if options.columns == ["text"]:
        return inputs
    if not inputs:
        raise ZhcorpusError("--text-column names a column of --extra-text, and there is none.")
    others = [source for source in inputs if not source.is_release]
    if not others:
        _check_columns(inputs, options.columns, options)
        return inputs
    has_release = len(others) < len(inputs)
    _check_columns(others, [name for name in options.columns if not (has_release and name == "text")], options)
    return [replace(source, options=TextOptions()) if source.is_release else source for source in inputs]


def _check_columns(inputs: Sequence[Input], wanted: Sequence[str], options: TextOptions) -> None:
    """Look for each wanted column. A record needs only one of them, so a mistyped one would go unnoticed."""
    headers = {file: column_names(file, options.encoding) for source in inputs for file in source.train}
    present = dict.fromkeys(name for header in headers.values() for name in header or ())
    missing = [column for column in wanted if column not in present]
    # The columns of JSON, and nested ones, show only in the records. The first record of each file mostly settles it.
    outer = {column.partition(".")[0] for column in missing}
    files = [file for file, header in headers.items() if header is None or not outer.isdisjoint(header)]
    firsts = (islice(records(file, options.columns, options.encoding), 1) for file in files)
    wholes = (records(file, options.columns, options.encoding) for file in files)
    for _, record in chain.from_iterable(chain(firsts, wholes)):
        missing = [column for column in missing if not column_keys(record, column)]
        if not missing:
            return
        if isinstance(record, dict) and len(present) < 30:
            present |= dict.fromkeys(record)
    if missing:
        raise no_column(str(inputs[0].path) if len(inputs) == 1 else "The input", missing, present)
