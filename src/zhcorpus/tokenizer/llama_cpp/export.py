"""Writing the GGUF file."""

import glob
import struct
from contextlib import closing
from pathlib import Path

import gguf

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.outputs import check_outside_releases
from zhcorpus.io.results import ResultFolder
from zhcorpus.tokenizer.folder import load
from zhcorpus.tokenizer.llama_cpp.vocabulary import add_vocabulary
from zhcorpus.tokenizer.llama_cpp.weights import add_model, architecture_of
from zhcorpus.tokenizer.tools.checkpoint import load_model


def to_gguf(name: str | Path, *, out: str | Path, checkpoint: str | Path | None = None) -> list[str]:
    """Write the vocabulary, and with `checkpoint` that model too. Return notes on where llama.cpp's ids can differ."""
    destination = _checked_destination(Path(out), with_model=checkpoint is not None)
    bundle = load(name)
    model = None
    if checkpoint:
        add_vocabulary(gguf.GGUFWriter(None, "llama"), bundle, bundle.size)  # It may refuse, and so spare the loading.
        model = load_model(checkpoint, bundle.size)
    architecture = architecture_of(model) if model else gguf.MODEL_ARCH.LLAMA
    writer = gguf.GGUFWriter(None, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_name(Path(out).stem)
    notes = add_vocabulary(writer, bundle, model.config.vocab_size if model else bundle.size)
    if model:
        add_model(writer, model)
    with destination.writing() as folder, closing(writer):
        writer.write_header_to_file(folder / Path(out).resolve().name)
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    return notes


def _checked_destination(out: Path, with_model: bool) -> ResultFolder:
    check_outside_releases(out)
    if out.exists() and not out.is_file():
        raise ZhcorpusError(f"{out} is not a file: give --out a name such as model.gguf.")
    file = out.resolve()
    destination = ResultFolder(file.parent, kind=file.name, reserved=[glob.escape(file.name)])
    destination.check()
    if file.exists() and _tensor_count(file) and not with_model:
        raise ZhcorpusError(f"{out} holds a whole model: give --checkpoint to replace it, or choose another --out.")
    return destination


def _tensor_count(path: Path) -> int:
    with path.open("rb") as file:
        _magic, _version, tensors = struct.unpack("<4sIQ", file.read(16))
    return int(tensors)
