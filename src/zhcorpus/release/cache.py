"""The output of one step in `work/`: a folder that is built once and reused while all its files are intact."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from zhcorpus.io.files import checksum, digest, is_intact, replacing_folder, write_json

_RECORD = "record.json"
_SHARED_CODE = ("native", "io/parquet.py", "io/texts.py")
# What decides the output of each step: our source and tables, and the libraries whose release can change it.
_CODE = {
    "extract": (("dump",), ("mwxml", "pyarrow")),
    "convert": (
        ("wikitext", "script", "corpus/convert.py", "corpus/schema.py"),
        ("opencc-python-reimplemented", "pyarrow"),
    ),
    "select": (("corpus/select.py", "corpus/schema.py"), ("pyarrow",)),
    "train": (("tokenizer", "release/tokenizing.py"), ("tokenizers",)),
}
Summary = dict[str, Any]


@dataclass(frozen=True)
class StepOutput:
    folder: Path
    checksums: dict[str, str]
    summary: Summary  # small counts, as plain data


@cache
def code_version(*steps: str) -> str:
    """A checksum of the code behind these steps, or behind all."""
    package, parts = Path(__file__).parents[1], []
    for step in steps or _CODE:
        sources, libraries = _CODE[step]
        for source in (package / name for name in (*sources, *_SHARED_CODE)):
            found = sorted(source.rglob("*")) if source.is_dir() else [source]
            parts += [checksum(path) for path in found if path.suffix in (".py", ".toml", ".tsv")]
        parts += map(version, libraries)
    return digest(parts)


def load(folder: Path) -> StepOutput | None:
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        checksums, summary = record["checksums"], record["summary"]
        whole = record["seal"] == digest(checksums, summary)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    intact = whole and all(is_intact(folder / name, expected) for name, expected in checksums.items())
    return StepOutput(folder, checksums, summary) if intact else None


def build(folder: Path, write: Callable[[Path], Summary]) -> StepOutput:
    """`write` fills an empty folder and returns its summary."""
    shutil.rmtree(folder, ignore_errors=True)
    with replacing_folder(folder) as temporary:
        summary = json.loads(json.dumps(write(temporary)))
        checksums = {path.name: checksum(path) for path in sorted(temporary.iterdir())}
        write_json(
            temporary / _RECORD, {"checksums": checksums, "summary": summary, "seal": digest(checksums, summary)}
        )
    return StepOutput(folder, checksums, summary)
