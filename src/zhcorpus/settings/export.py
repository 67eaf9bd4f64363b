"""The settings of `export`, which `extract` has too."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from zhcorpus.settings.base import Options


class ExportSettings(Options):
    split: Literal["all", "train", "validation"] = Field(default="all", description="Which articles.")
    unit: Literal["article", "section", "paragraph", "sentence"] = Field(
        default="article", description="What one record holds."
    )
    max_chars: int | None = Field(default=None, ge=1, description="Cut longer units, at sentence ends and table rows.")
    since: Path | None = Field(
        default=None, description="An earlier release: write only what was added, changed or removed after it."
    )
    words: bool = Field(default=False, description="Part the words with spaces, as word2vec needs.")
    to: Literal["text", "doc", "jsonl", "parquet"] | None = Field(
        default=None, description="The format, if the output's name tells none. doc is WikiExtractor's form."
    )
    separator: str | None = Field(
        default=None, description="In plain text, the line after each article. By default blank."
    )

    @property
    def makes_pieces(self) -> bool:
        return self.unit != "article" or self.max_chars is not None
