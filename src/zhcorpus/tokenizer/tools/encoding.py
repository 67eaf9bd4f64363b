"""Turning text into Parquet files of ids that a training loop reads."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from tokenizers import Tokenizer

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io import texts
from zhcorpus.io.files import checksum, digest, remove, replacing_folder, write_json, write_text
from zhcorpus.io.progress import Progress, no_progress
from zhcorpus.settings import EncodeSettings
from zhcorpus.tokenizer.folder import TokenizerBundle, check_destination, load

RECORD = "encoded.json"
_OURS = re.compile(r"(train|validation)-[0-9]{5}\.parquet|README\.md")  # A folder of only these may be replaced.
IGNORED = -100  # the label that PyTorch's losses skip
_BATCHES_PER_FILE = 200
Columns = dict[str, NDArray[np.integer[Any]]]


def encode(
    name: str | Path,
    inputs: Sequence[str | Path],
    *,
    out: str | Path,
    settings: EncodeSettings | None = None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """Write a folder that `datasets.load_dataset` opens, and return its record. A release keeps its two splits."""
    settings, out, paths = settings or EncodeSettings(), Path(out).resolve(), texts.as_paths(inputs)
    check_destination(out)
    present = {path.name for path in out.glob("*")}
    if present and (RECORD not in present or not all(_OURS.fullmatch(name) for name in present - {RECORD})):
        raise ZhcorpusError(f"{out} holds other files: choose a new or empty folder for --out.")
    splits = {
        "train": [file for path in paths for file in texts.input_files(path)],
        "validation": [file for path in paths if path.is_dir() for file in texts.input_files(path, "validation")],
    }
    bundle = load(name)
    record: dict[str, Any] = {
        "tokenizer": str(name),
        "tokenizer_checksum": bundle.checksum,
        "settings": settings.model_dump(mode="json"),
    }
    encoder = _Encoder(bundle, settings, progress)
    with replacing_folder(out) as folder:
        rows = {
            split: _write(folder, split, encoder.batches(files), bundle.checksum) for split, files in splits.items()
        }
        if not rows["train"]:
            raise ZhcorpusError(f"The text does not fill one row of {settings.max_length} tokens, or there is none.")
        record |= {"rows": rows, **encoder.counts}
        write_text(folder / "README.md", _card(folder, [split for split in rows if rows[split]]))
        write_json(folder / RECORD, record)
        remove(out)
    return record


def _card(folder: Path, splits: list[str]) -> str:
    """`datasets` names its cache by the folder's name and this card, so the card holds a checksum of the files."""
    content = digest([checksum(path) for path in sorted(folder.iterdir())])[:16]
    files = "".join(f"  - split: {split}\n    path: {split}-*.parquet\n" for split in splits)
    return f"---\nconfigs:\n- config_name: default\n  description: ids {content}\n  data_files:\n{files}---\n"


def _write(folder: Path, split: str, batches: Iterator[Columns], checksum: str) -> int:
    rows = 0
    tables = (_table(columns, checksum) for columns in batches if len(columns["input_ids"]))
    for number, first in enumerate(tables):
        with pq.ParquetWriter(folder / f"{split}-{number:05}.parquet", first.schema, compression="zstd") as writer:
            for table in chain([first], islice(tables, _BATCHES_PER_FILE - 1)):
                writer.write_table(table)
                rows += len(table)
    return rows


def _table(columns: Columns, checksum: str) -> pa.Table:
    lists = {
        name: pa.ListArray.from_arrays(np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32), rows.ravel())
        for name, rows in columns.items()
    }
    return pa.table(lists, metadata={"tokenizer_checksum": checksum})


class _Encoder:
    def __init__(self, bundle: TokenizerBundle, settings: EncodeSettings, progress: Progress) -> None:
        self._settings, self._progress = settings, progress
        self._tokenizer = bundle.tokenizer if settings.allow_special else _with_plain_specials(bundle)
        self._pads_left = bundle.options.get("padding_side") == "left"
        ends = [number for number in (bundle.role_id("eos"), bundle.role_id("sep")) if number is not None]
        pad = bundle.role_id("pad")
        if pad is None and ends:
            pad = ends[0]
        if pad is None or not (ends or settings.form == "rows"):
            raise ZhcorpusError("This tokenizer has no EOS token: give it one with `add-special --role eos=TOKEN`.")
        self._pad, self._end = pad, ends[:1]
        framing = self._tokenizer.encode("").ids  # the special tokens that the tokenizer adds to any text
        needs_eos = settings.form == "pairs" and framing[-1:] != self._end
        self._appended = self._end if needs_eos else []
        shortest_row = min(settings.max_length, settings.max_target_length or settings.max_length)
        if shortest_row <= len(framing) + len(self._appended):
            raise ZhcorpusError("A row of that length has no room beside the tokenizer's own special tokens.")
        self.counts: Counter[str] = Counter(documents=0, empty_records=0, truncated=0, leftover_tokens=0)

    def batches(self, files: Sequence[Path]) -> Iterator[Columns]:
        """Three stages run at once: reading, encoding on every core, and the caller's writing."""
        settings = self._settings
        columns = [settings.text_column, *filter(None, [settings.target_column])]
        records = self._with_text(row for file in files for row in texts.rows(file, columns, settings.encoding))
        padding = 0 if settings.form == "packed" else settings.max_length
        batches = texts.read_ahead(texts.batched(records, lambda row: sum(map(len, row)) + padding))
        return texts.read_ahead(self._packed(batches) if settings.form == "packed" else map(self._padded, batches))

    def _with_text(self, records: Iterable[list[str]]) -> Iterator[list[str]]:
        for record in records:
            if all(record):
                yield record
            else:
                self.counts["empty_records"] += 1

    def _count(self, documents: int) -> None:
        self.counts["documents"] += documents
        self._progress("encode", self.counts["documents"], 0, "documents")

    def _padded(self, batch: list[list[str]]) -> Columns:
        settings = self._settings
        ids, mask = self._rows([settings.prefix + row[0] for row in batch], settings.max_length, self._pad)
        columns: Columns = {"input_ids": ids, "attention_mask": mask}
        if settings.form == "pairs":
            length = settings.max_target_length or settings.max_length
            columns["labels"], _ = self._rows([row[1] for row in batch], length, IGNORED, may_pad_left=False)
        self._count(len(batch))
        return columns

    def _rows(self, batch: list[str], length: int, pad: int, may_pad_left: bool = True) -> tuple[Any, Any]:
        self._tokenizer.enable_truncation(length - len(self._appended))  # Truncation keeps the tokenizer's own EOS.
        encodings = self._tokenizer.encode_batch_fast(batch)
        rows, mask = np.full((len(batch), length), pad, np.int32), np.zeros((len(batch), length), np.int8)
        for i, encoding in enumerate(encodings):
            ids = encoding.ids + self._appended
            place = slice(length - len(ids), None) if self._pads_left and may_pad_left else slice(len(ids))
            rows[i, place], mask[i, place] = ids, 1
            self.counts["truncated"] += len(ids) == length and bool(encoding.overflowing)
        return rows, mask

    def _packed(self, batches: Iterable[list[list[str]]]) -> Iterator[Columns]:
        length, rest = self._settings.max_length, np.empty(0, np.int32)
        for batch in batches:
            documents = [self._settings.prefix + text for (text,) in batch]
            encodings = self._tokenizer.encode_batch_fast(documents, add_special_tokens=False)
            stream = np.concatenate([rest, *(np.array(encoding.ids + self._end, np.int32) for encoding in encodings)])
            whole = len(stream) - len(stream) % length
            rest = stream[whole:]
            self._count(len(batch))
            yield {"input_ids": stream[:whole].reshape(-1, length)}
        self.counts["leftover_tokens"] += len(rest)


def _with_plain_specials(bundle: TokenizerBundle) -> Tokenizer:
    """A copy of the tokenizer that encodes a special token's spelling, such as `[EOS]`, as ordinary text."""
    layout, specials = json.loads(bundle.tokenizer.to_str()), bundle.special_tokens
    if layout["model"]["type"] == "Unigram":  # Unigram has `</s>` among its ordinary pieces too, so that is renamed.
        layout["added_tokens"] = [token for token in layout["added_tokens"] if not token["special"]]
        layout["model"]["vocab"] = [[f"\0 {p}" if p in specials else p, score] for p, score in layout["model"]["vocab"]]
    tokenizer = Tokenizer.from_str(json.dumps(layout))
    tokenizer.encode_special_tokens = True
    return tokenizer
