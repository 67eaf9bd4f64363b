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
from zhcorpus.inputs.reading import format_of_input, records
from zhcorpus.inputs.shapes import column_keys, no_column
from zhcorpus.io import texts
from zhcorpus.io.outputs import is_release
from zhcorpus.release import links
from zhcorpus.release.store import Release
from zhcorpus.settings import TextOptions

_READ_IN_A_FOLDER = ("", ".txt", ".md", ".json", ".jsonl", ".ndjson", ".parquet")
_ABOUT_THE_DATA = re.compile(r"(?:readme|licen[cs]e)(?:[._-].*)?|dataset_infos?\.json", re.I)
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
def open_inputs(paths: Sequence[Path], options: TextOptions) -> Iterator[list[Input]]:
    """A pipe can be read only once, so it is copied to a temporary file first."""
    with tempfile.TemporaryDirectory(prefix="zhcorpus-") as folder:
        inputs = [find_input(path, options) for path in paths]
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


def find_input(path: Path, options: TextOptions) -> Input:
    """A release is checked against its manifest here."""
    if not path.exists():
        raise ZhcorpusError(f"{path} is not there.")
    found = find_splits(path, options)
    if found:
        return found
    return Input(path, options, data_files(path) if path.is_dir() else [path])


def find_splits(path: Path, options: TextOptions) -> Input | None:
    """The shards of a release, or of a folder that names its files as a release does."""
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
    """The files of a folder and its subfolders whose names say that they hold text or records."""
    files = [path for path in _all_files(folder) if texts.format_suffix(path) in _READ_IN_A_FOLDER]
    if not files:
        suffixes = ", ".join(filter(None, _READ_IN_A_FOLDER))
        raise ZhcorpusError(
            f"{folder} is not a release, and has no file that ends in {suffixes}: name the files in it."
        )
    return files


def _all_files(folder: Path) -> Iterator[Path]:
    """In the order of their names, without hidden files and those that only describe the data."""
    if is_release(folder):
        raise ZhcorpusError(f"The folder that you named holds the release {folder}: name a release itself.")
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__MACOSX" or _ABOUT_THE_DATA.fullmatch(path.name):
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # A link to a folder above would never end.
            yield from _all_files(path)


def passed_over(path: Path, with_splits: bool) -> list[Path]:
    """The files of a folder that are not read. `with_splits` says that a data set gives only its two splits."""
    if not path.is_dir() or release_at(path):
        return []
    splits = [*_shards(path, "train"), *_shards(path, "validation")] if with_splits else []
    read = set(splits or data_files(path))
    return [file for file in _all_files(path) if file not in read]


def with_columns_checked(inputs: list[Input], options: TextOptions) -> list[Input]:
    """Refuse a column that no file has, and let each release be read by its own column.

    A release gives up its `text` only if nothing else can be meant: all inputs are releases that have the columns.
    """
    if options.columns == ["text"]:
        return inputs
    others = [file for source in inputs if not source.is_release for file in source.train]
    if not others and all(_has_columns(source, options.columns) for source in inputs):
        return inputs
    _check_columns([file for file in others if format_of_input(file) != "text"], options)
    return [replace(source, options=TextOptions()) if source.is_release else source for source in inputs]


def _has_columns(release: Input, columns: Sequence[str]) -> bool:
    return all(set(columns) <= set(texts.parquet_schema(shard).names) for shard in release.train[:1])


def _check_columns(files: Sequence[Path], options: TextOptions) -> None:
    """A record needs only one of the columns, so a mistyped one would go unnoticed. First records mostly settle it."""
    columns = options.columns
    missing = [column for column in columns if column != "text"]
    firsts = (islice(records(file, columns, options.encoding), 1) for file in files)
    wholes = (records(file, columns, options.encoding) for file in files)
    present: dict[str, None] = {}
    for _, record in chain.from_iterable(chain(firsts, wholes)):
        missing = [column for column in missing if not column_keys(record, column)]
        if not missing:
            return
        if isinstance(record, dict) and len(present) < 30:
            present |= dict.fromkeys(record)
    if present:
        raise no_column(str(files[0]) if len(files) == 1 else "The input", missing, present)
