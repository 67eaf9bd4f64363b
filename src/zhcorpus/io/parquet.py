"""Writing and reading Parquet a batch at a time, so that memory does not grow with the file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, Self

import pyarrow as pa
import pyarrow.parquet as pq

_ROW_GROUP_CHARACTERS = 4_000_000
WORK_LEVEL, RELEASE_LEVEL = 1, 3  # of zstd


def open_writer(path: Path | BinaryIO, schema: pa.Schema, level: int = RELEASE_LEVEL) -> pq.ParquetWriter:
    numbers = [field.name for field in schema if pa.types.is_primitive(field.type)]
    return pq.ParquetWriter(
        path, schema, compression="zstd", compression_level=level, use_dictionary=False, write_statistics=numbers
    )


class RowWriter:
    """For work files that are made a row at a time."""

    def __init__(self, path: Path, schema: pa.Schema) -> None:
        self._schema, self._writer = schema, open_writer(path, schema, WORK_LEVEL)
        self._rows: list[Sequence[object]] = []
        self._characters = 0

    def add(self, row: Sequence[object], characters: int) -> None:
        self._rows.append(row)
        self._characters += characters + 100
        if self._characters >= _ROW_GROUP_CHARACTERS:
            self._flush()

    def _flush(self) -> None:
        if self._rows:
            self._writer.write_table(pa.table(list(zip(*self._rows, strict=True)), schema=self._schema))
        self._rows, self._characters = [], 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._writer:
            if failure is None:
                self._flush()


def row_groups(path: Path, columns: list[str] | None = None) -> Iterator[pa.Table]:
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            yield file.read_row_group(group, columns, use_threads=False)


def rows(path: Path, columns: list[str] | None = None) -> Iterator[tuple[Any, ...]]:
    for table in row_groups(path, columns):
        yield from zip(*(column.to_pylist() for column in table.columns), strict=True)
