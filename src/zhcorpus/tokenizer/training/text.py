"""The text that a tokenizer is trained on: its files, their weights, and its character counts."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io import texts
from zhcorpus.io.progress import Progress
from zhcorpus.native.codepoints import CODE_POINTS, Codes, to_codes, to_text
from zhcorpus.native.kernels import kernel
from zhcorpus.settings import TextOptions, TrainSettings
from zhcorpus.tokenizer.training.pattern import CUT
from zhcorpus.tokenizer.training.sentences import SentenceSampler

UTF8_LENGTHS = (1 + np.searchsorted([0x80, 0x800, 0x10000], np.arange(CODE_POINTS), "right")).astype(np.uint8)
_MAX_WEIGHT = 1000
# `tokenizers` holds 256 pieces at once, at a hundred times their size. Between a line and a letter, any split cuts.
_PARAGRAPHS = re.compile(r".{1,2000}.*?(?:\n(?=\w)|\Z)", re.S)


@dataclass(frozen=True)
class WeightedInput:
    files: Sequence[Path]
    options: TextOptions
    weight: float = 1.0
    drop_repeats: bool = True

    @property
    def times(self) -> int:
        """A weight of 2.5 is five sixths of the sentences, counted three times."""
        return math.ceil(self.weight)

    @property
    def share(self) -> float:
        return self.weight / self.times


def weights_of(names: Sequence[Path], settings: TrainSettings) -> list[float]:
    """The weight of each input, from `--weight`, which may name it by its path or its last part."""
    weights = [1.0] * len(names)
    for assignment in settings.weight:
        name, _, number = assignment.rpartition("=")
        matches = [i for i, path in enumerate(names) if name == path.name or Path(name).absolute() == path.absolute()]
        if not matches:
            raise ZhcorpusError(f"--weight {assignment} must be INPUT=NUMBER, for one of {', '.join(map(str, names))}.")
        if not re.fullmatch(r"[0-9]*\.?[0-9]+", number) or not 0 < float(number) <= _MAX_WEIGHT:
            raise ZhcorpusError(f"--weight {assignment}: a weight is a number above 0 and at most {_MAX_WEIGHT}.")
        for i in matches:
            weights[i] = float(number)
    return weights


class TrainingText:
    """Reads everything once to count it. `kept` reads it again."""

    def __init__(self, inputs: Sequence[WeightedInput], special_tokens: Sequence[str], progress: Progress) -> None:
        self.inputs, self._progress = inputs, progress
        # Where a document spells a special token, encoding sees no text, so BPE must not learn that spelling.
        self._special = re.compile("|".join(map(re.escape, sorted(special_tokens, key=len, reverse=True))) or "(?!)")
        self._special_starts = {token[0] for token in special_tokens}
        self.counts = np.zeros(CODE_POINTS)  # weighted
        self.sizes: list[tuple[int, int]] = []  # of each input, in characters and in bytes
        self._read = 0
        for source in inputs:
            counts = np.zeros(CODE_POINTS, np.int64)
            for block in texts.read_ahead(self._blocks(source)):
                _count(to_codes(block), counts)
                self._read += len(block)
                progress("count text", self._read, 0, "characters")
            counts[0xD800:0xE000] = counts[ord(CUT)] = 0
            self.sizes.append((int(counts.sum()), int(counts @ UTF8_LENGTHS)))
            self.counts += counts * source.weight
        progress("count text", self._read, self._read, "characters")

    def size(self, in_bytes: bool) -> float:
        """Of what `kept` yields at most, with nothing sampled away for memory."""
        return sum(size[in_bytes] * source.share for size, source in zip(self.sizes, self.inputs, strict=True))

    def kept(self, share: float) -> Iterator[tuple[WeightedInput, Codes]]:
        return texts.read_ahead(self._kept(share))

    def pieces(self, share: float) -> Iterator[str]:
        """The same text for `tokenizers`, which knows no weights, so that it must see a piece several times."""
        for source, text in self.kept(share):
            for piece in to_text(text).split(CUT):
                yield from _PARAGRAPHS.findall(piece) * source.times

    def _kept(self, share: float) -> Iterator[tuple[WeightedInput, Codes]]:
        sampler, done = SentenceSampler(self.size(in_bytes=False) * share), 0
        for source in self.inputs:
            for block in self._blocks(source):
                yield source, sampler.keep(block, share * source.share, source.drop_repeats)
                done += len(block)
                self._progress("read text", done, self._read, "characters")

    def _blocks(self, source: WeightedInput) -> Iterator[str]:
        for path in source.files:
            if texts.format_of(path) == "text":
                blocks = texts.text_blocks(path, source.options.encoding)
            else:
                blocks = map(CUT.join, texts.batched(texts.documents([path], source.options)))
            for block in blocks:
                yield self._special.sub(CUT, block) if any(c in block for c in self._special_starts) else block


@kernel
def _count(text: Codes, counts: NDArray[np.int64]) -> None:
    for c in text:
        counts[c] += 1
