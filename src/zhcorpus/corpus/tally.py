"""Adding up what pages have lost, by reason and name. Each shard's tally is a file, because it has many names."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from zhcorpus.io.parquet import RowWriter, rows
from zhcorpus.wikitext.losses import Losses

LOSSES = "losses.parquet"
_SCHEMA = pa.schema(
    {"reason": pa.string(), "name": pa.string(), "uses": pa.int64(), "characters": pa.int64(), "example": pa.string()}
)


@dataclass(slots=True)
class Lost:
    uses: int
    characters: int
    example: str  # This is the title of the first page that lost it.


class LossTally:
    def __init__(self) -> None:
        self.lost: dict[tuple[str, str], Lost] = {}  # The key is a reason and a name.

    def add_page(self, losses: Losses, title: str) -> None:
        for key, (uses, characters) in losses.counts.items():
            self._add(key, uses, characters, title)

    def _add(self, key: tuple[str, str], uses: int, characters: int, example: str) -> None:
        lost = self.lost.get(key)
        if lost is None:
            self.lost[key] = Lost(uses, characters, example)
        else:
            lost.uses += uses
            lost.characters += characters

    def write(self, path: Path) -> None:
        with RowWriter(path, _SCHEMA) as writer:
            for (reason, name), lost in self.lost.items():
                writer.add((str(reason), name, lost.uses, lost.characters, lost.example), len(name))

    def read(self, paths: Iterable[Path]) -> None:
        for path in paths:
            for reason, name, uses, characters, example in rows(path):
                self._add((reason, name), uses, characters, example)
