"""Writing the GGUF file."""

import struct
from contextlib import closing
from pathlib import Path

import gguf

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import replacing
from zhcorpus.io.outputs import check_outside_releases, not_ours
from zhcorpus.tokenizer.folder import load
from zhcorpus.tokenizer.llama_cpp.vocabulary import add_vocabulary
from zhcorpus.tokenizer.llama_cpp.weights import add_model, architecture_of
from zhcorpus.tokenizer.tools.checkpoint import load_model

_OUR_KEY = "zhcorpus.holds"  # This key tells a file that we wrote, which a later command may replace.
_HEAD_BYTES = 200  # The key is the second in the file, and so lies within this many bytes.


def to_gguf(name: str | Path, *, out: str | Path, checkpoint: str | Path | None = None) -> list[str]:
    """Write the vocabulary, and with `checkpoint` that model too. Return notes on where llama.cpp's ids can differ."""
    _check_destination(Path(out), with_model=checkpoint is not None)
    bundle = load(name)
    model = None
    if checkpoint:
        add_vocabulary(gguf.GGUFWriter(None, "llama"), bundle, bundle.size)  # It may refuse, and so spare the loading.
        model = load_model(checkpoint, bundle.size)
    architecture = architecture_of(model) if model else gguf.MODEL_ARCH.LLAMA
    writer = gguf.GGUFWriter(None, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_string(_OUR_KEY, "model" if model else "vocabulary")
    writer.add_name(Path(out).stem)
    notes = add_vocabulary(writer, bundle, model.config.vocab_size if model else bundle.size)
    if model:
        add_model(writer, model)
    with replacing(Path(out).resolve()) as temporary, closing(writer):
        writer.write_header_to_file(temporary)
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    return notes


def _check_destination(out: Path, with_model: bool) -> None:
    check_outside_releases(out)
    if not out.exists():
        return
    if not out.is_file():
        raise ZhcorpusError(f"{out} is not a file: give --out a name such as model.gguf.")
    with out.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if not (head.startswith(b"GGUF") and _OUR_KEY.encode() in head):
        raise not_ours(out)
    (tensors,) = struct.unpack_from("<Q", head, 8)
    if tensors and not with_model:
        raise ZhcorpusError(f"{out} holds a whole model: give --checkpoint to replace it, or choose another --out.")
