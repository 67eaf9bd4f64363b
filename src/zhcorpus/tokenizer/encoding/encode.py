"""From inputs to a folder of ids."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.finding import as_paths, open_inputs
from zhcorpus.io import texts
from zhcorpus.io.files import write_json
from zhcorpus.io.progress import Progress, no_progress
from zhcorpus.io.results import ResultFolder
from zhcorpus.settings import EncodeSettings, TextOptions
from zhcorpus.tokenizer.encoding import files
from zhcorpus.tokenizer.encoding.examples import Example, read_examples, size_of
from zhcorpus.tokenizer.encoding.forms import Encoder
from zhcorpus.tokenizer.folder import load

_COUNTS = ("documents", "empty_records", "truncated", "leftover_tokens", "without_answer", "with_broken_characters")


def encode(
    name: str | Path,
    inputs: Sequence[str | Path],
    *,
    out: str | Path,
    settings: EncodeSettings | None = None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """Write a folder of ids, and return its record. A release keeps its two splits."""
    settings, destination = settings or EncodeSettings(), ResultFolder(Path(out), "ids", files.NAMES)
    destination.check()
    bundle = load(name)
    counts = Counter(dict.fromkeys(_COUNTS, 0))
    encoder = Encoder(bundle, settings, counts)
    record: dict[str, Any] = {
        "tokenizer": str(name),
        "tokenizer_checksum": bundle.checksum,
        "settings": settings.model_dump(mode="json"),
    }

    def batches(sources: Sequence[tuple[Path, TextOptions]]) -> Iterator[list[Example]]:
        examples = read_examples(sources, settings, encoder.writes_chats, counts)
        for batch in texts.read_ahead(texts.batched(examples, lambda example: size_of(example) + encoder.padding)):
            yield batch
            counts["documents"] += len(batch)
            progress("encode", counts["documents"], 0, "documents")

    with open_inputs(as_paths(inputs), settings) as found, destination.writing() as folder:
        splits = {
            "train": batches([(file, source.options) for source in found for file in source.train]),
            "validation": batches([(file, source.options) for source in found for file in source.validation]),
        }
        record |= _write_splits(folder, splits, encoder, settings, record["tokenizer_checksum"]) | counts
        if not record["rows"]["train"]:
            raise ZhcorpusError(_why_there_is_nothing(settings, counts))
        write_json(folder / files.RECORD, record)
    return record


def _write_splits(
    folder: Path, splits: dict[str, Iterator[list[Example]]], encoder: Encoder, settings: EncodeSettings, checksum: str
) -> dict[str, Any]:
    """Write each split, and return what the record says of them. Reading, encoding and writing run at once."""
    rows, tokens = {}, {}
    if settings.form not in ("flat", "megatron"):
        for split, batches in splits.items():
            rows[split] = files.write_parquet(folder, split, texts.read_ahead(encoder.tables(batches)), checksum)
        files.write_card(folder, [split for split in rows if rows[split]])
        return {"rows": rows}
    dtype = files.binary_type(settings.form, encoder.vocab_size)
    for split, batches in splits.items():
        documents = texts.read_ahead(map(encoder.documents, batches))
        rows[split], tokens[split] = files.write_binary(folder, split, settings.form, documents, dtype)
    return {
        "rows": rows,
        "tokens": tokens,
        "dtype": dtype.name,
        "vocab_size": encoder.vocab_size,
        "eos_id": encoder.document_end,
    }


def _why_there_is_nothing(settings: EncodeSettings, counts: Counter[str]) -> str:
    if counts["without_answer"]:
        return f"No chat has an answer within its first {settings.max_length} tokens: raise --max-length."
    if counts["leftover_tokens"]:
        return f"The text does not fill one row of {settings.max_length} tokens: lower --max-length."
    return "There is no text to encode."
