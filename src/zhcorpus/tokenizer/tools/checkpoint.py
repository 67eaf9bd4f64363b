"""Giving a model the rows that a grown tokenizer needs."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.extras import import_extra
from zhcorpus.io.results import ResultFolder
from zhcorpus.tokenizer.hub import from_hub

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
    """Save the model with at least `size` rows. A new one is the mean of the rows of its `pieces`, or else of all."""
    rows = len(model.get_input_embeddings().weight)
    if size > rows:
        model.resize_token_embeddings(size, mean_resizing=False)
    head = model.get_output_embeddings()
    tables = (model.get_input_embeddings().weight, getattr(head, "weight", None), getattr(head, "bias", None))
    for table in (table.data for table in tables if table is not None):
        table[rows:] = table[:rows].float().mean(0)
        for number, parts in pieces.items():
            table[number] = table[list(parts)].float().mean(0)
    with ResultFolder(out, "checkpoint", _WEIGHTS).writing() as folder:
        model.save_pretrained(folder)
        for file in folder.glob("*.safetensors"):  # safetensors makes its files readable by their owner alone.
            shutil.copymode(folder / "config.json", file)
