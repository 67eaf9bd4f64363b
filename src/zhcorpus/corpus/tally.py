"""Adding up what pages have lost, by reason and name. Each shard's tally is a file, because it has many names."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from zhcorpus.io.parquet import RowWriter, rows
from zhcorpus.wikitext.losses import Losses

LOSSES = "losses.parquet"
_SCHEMA = pa.schema(
    {
        "reason": pa.string(),
        "name": pa.string(),
        "uses": pa.int64(),
        "characters": pa.int64(),
        "example": pa.string(),
        "words": pa.string(),
    }
)
_MAX_NAME, _MAX_WORDS = 100, 160  # characters


@dataclass(slots=True)
class Lost:
    uses: int
    characters: int
    example: str  # This is the title of the first page that lost words to it, or else of the first that lost it.
    words: str  # This is the start of what that page lost.


class LossTally:
    def __init__(self) -> None:
        self.lost: dict[tuple[str, str], Lost] = {}  # The key is a reason and a name.

    def add_page(self, losses: Losses, title: str) -> None:
        for number, (reason, name, words) in enumerate(losses.drops):
            lost = self._counted((reason, name[:_MAX_NAME]), 1, len(words), title)
            if not lost.words and (quote := losses.quote(number)):
                lost.example, lost.words = title, _start_of(quote)

    def _counted(self, key: tuple[str, str], uses: int, characters: int, example: str) -> Lost:
        lost = self.lost.get(key)
        if lost is None:
            lost = self.lost[key] = Lost(0, 0, example, "")
        lost.uses += uses
        lost.characters += characters
        return lost

    def write(self, path: Path) -> None:
        with RowWriter(path, _SCHEMA) as writer:
            for (reason, name), lost in self.lost.items():
                writer.add((str(reason), name, lost.uses, lost.characters, lost.example, lost.words), len(name))

    def read(self, paths: Iterable[Path]) -> None:
        for path in paths:
            for reason, name, uses, characters, example, words in rows(path):
                lost = self._counted((reason, name), uses, characters, example)
                if words and not lost.words:
                    lost.example, lost.words = example, words


def _start_of(quote: str) -> str:
    return " ".join(quote[:_MAX_WORDS].split()) + ("…" if len(quote) > _MAX_WORDS else "")
