"""The files of an encoded data set: Parquet for `datasets`, or the binary files of nanoGPT or Megatron."""

import struct
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from zhcorpus.io.files import checksum, digest, write_text
from zhcorpus.tokenizer.encoding.forms import Columns, Ids

RECORD = "encoded.json"
_CARD = "README.md"
_DATA_FILES = (
    "train-*.parquet",
    "validation-*.parquet",
    "train.bin",
    "train.idx",
    "val.bin",
    "validation.bin",
    "validation.idx",
)
NAMES = (RECORD, _CARD, *_DATA_FILES)  # of every form
_BATCHES_PER_FILE = 200
_MEGATRON_TYPE_CODES = {"int32": 4, "uint16": 8}
_MEGATRON_MOST_FOR_16_BITS = 65_499  # Megatron's own writer takes 32 bits for a larger vocabulary.


def write_card(folder: Path, splits: list[str]) -> None:
    """Write the card for `datasets`. It holds a checksum of the files, since `datasets` names its cache by the card."""
    content = digest([checksum(path) for path in sorted(folder.iterdir())])[:16]
    files = "".join(f"  - split: {split}\n    path: {split}-*.parquet\n" for split in splits)
    card = f"---\nconfigs:\n- config_name: default\n  description: ids {content}\n  data_files:\n{files}---\n"
    write_text(folder / _CARD, card)


def write_parquet(folder: Path, split: str, batches: Iterator[Columns], tokenizer_checksum: str) -> int:
    """Write the files of one split, and return the number of rows."""
    rows = 0
    tables = (_table(columns, tokenizer_checksum) for columns in batches if len(columns["input_ids"]))
    for number, first in enumerate(tables):
        path = folder / f"{split}-{number:05}.parquet"
        with pq.ParquetWriter(path, first.schema, compression="zstd", write_statistics=False) as writer:
            for table in chain([first], islice(tables, _BATCHES_PER_FILE - 1)):
                writer.write_table(table)
                rows += len(table)
    return rows


def _table(columns: Columns, tokenizer_checksum: str) -> pa.Table:
    lists = {
        name: pa.ListArray.from_arrays(np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32), rows.ravel())
        for name, rows in columns.items()
    }
    return pa.table(lists, metadata={"tokenizer_checksum": tokenizer_checksum})


def binary_type(form: str, vocab_size: int) -> np.dtype[Any]:
    if form == "megatron":
        return np.dtype("<u2" if vocab_size <= _MEGATRON_MOST_FOR_16_BITS else "<i4")
    return np.dtype("<u2" if vocab_size <= 1 << 16 else "<u4")


def write_binary(
    folder: Path, split: str, form: str, batches: Iterable[list[Ids]], dtype: np.dtype[Any]
) -> tuple[int, int]:
    """Write the ids one after another, and return the numbers of documents and tokens. An empty split has no file."""
    name = "val" if (form, split) == ("flat", "validation") else split  # This is the name that nanoGPT opens.
    lengths = []
    for documents in batches:
        with (folder / f"{name}.bin").open("ab") as file:
            file.write(np.concatenate(documents).astype(dtype).data)
        lengths.append(np.array([len(document) for document in documents], "<i4"))
    if not lengths:
        return 0, 0
    all_lengths = np.concatenate(lengths)
    if form == "megatron":
        _write_megatron_index(folder / f"{name}.idx", all_lengths, dtype)
    return len(all_lengths), int(all_lengths.sum(dtype=np.int64))


def _write_megatron_index(path: Path, lengths: Ids, dtype: np.dtype[Any]) -> None:
    """Write a head, then each sequence's length, its offset in bytes, and the sequence that starts each document.

    Here a document is one sequence. The last list has one more entry, for the end.
    """
    version, count = 1, len(lengths)
    offsets = (np.cumsum(lengths, dtype=np.int64) - lengths) * dtype.itemsize
    with path.open("wb") as file:
        file.write(b"MMIDIDX\0\0" + struct.pack("<QBQQ", version, _MEGATRON_TYPE_CODES[dtype.name], count, count + 1))
        for numbers in (lengths, offsets.astype("<i8"), np.arange(count + 1, dtype="<i8")):
            file.write(numbers.data)
