"""Giving a model the rows that a grown tokenizer needs."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.extras import import_extra
from zhcorpus.io.files import checksum, filling_folder, write_json
from zhcorpus.io.outputs import not_ours
from zhcorpus.tokenizer.hub import from_hub

_RECORD = ".zhcorpus-checkpoint.json"  # the checksum of each of the model's files that we have written
_WEIGHTS = ("model*.safetensors", "model.safetensors.index.json")


def load_model(name: str | Path, tokenizer_size: int) -> Any:
    """Load a model with the head and the precision that it was saved with."""
    import_extra("torch", "models")
    architectures = from_hub("AutoConfig", str(name)).architectures or ["AutoModel"]
    model = from_hub(architectures[0], str(name), dtype="auto")
    rows = len(model.get_input_embeddings().weight)
    if rows < tokenizer_size:
        raise ZhcorpusError(
            f"{name} has {rows:,} embeddings and the tokenizer {tokenizer_size:,} ids: name its own model."
        )
    return model


def save_with_new_rows(model: Any, size: int, pieces: Mapping[int, Sequence[int]], out: Path) -> None:
    """A new row is the mean of the rows of its `pieces`, or else of all rows. No model is ever shrunk."""
    rows = len(model.get_input_embeddings().weight)
    if size > rows:
        model.resize_token_embeddings(size, mean_resizing=False)
    head = model.get_output_embeddings()
    tables = (model.get_input_embeddings().weight, getattr(head, "weight", None), getattr(head, "bias", None))
    for table in (table.data for table in tables if table is not None):
        table[rows:] = table[:rows].float().mean(0)
        for number, parts in pieces.items():
            table[number] = table[list(parts)].float().mean(0)
    _save(model, out)


def _save(model: Any, out: Path) -> None:
    """A file is replaced only if it is the same, or as we left it. Weights that were trained since then are not."""
    record = out / _RECORD
    earlier = json.loads(record.read_bytes()) if record.is_file() else {}
    with filling_folder(out) as folder:
        model.save_pretrained(folder)
        checksums = {path.name: checksum(path) for path in sorted(folder.iterdir())}
        others = [path for pattern in _WEIGHTS for path in out.glob(pattern) if path.name not in checksums]
        for path in [*(out / name for name in checksums), *others]:
            if path.exists() and checksum(path) not in (checksums.get(path.name), earlier.get(path.name)):
                raise not_ours(path)
        write_json(folder / _RECORD, checksums)
        for name in checksums:  # safetensors makes its files readable by their owner alone.
            shutil.copymode(folder / _RECORD, folder / name)
        for path in others:
            path.unlink()
