"""The text that a tokenizer is trained on: its files, their weights, and its character counts."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.formats import input_format
from zhcorpus.inputs.reading import documents
from zhcorpus.io import texts
from zhcorpus.io.progress import Progress
from zhcorpus.native.codepoints import CODE_POINTS, Codes, to_codes, to_text
from zhcorpus.native.kernels import kernel
from zhcorpus.settings import TextOptions, TrainSettings
from zhcorpus.tokenizer.folder import pattern_of
from zhcorpus.tokenizer.training.pattern import CUT
from zhcorpus.tokenizer.training.sentences import SentenceSampler

UTF8_LENGTHS = (1 + np.searchsorted([0x80, 0x800, 0x10000], np.arange(CODE_POINTS), "right")).astype(np.uint8)
_MAX_WEIGHT = 1000
# `tokenizers` holds 256 pieces of text at once, in a hundred times their size, so the pieces must be short. They are
# cut between a line break and a letter, where every pre-tokenizer cuts too.
_PARAGRAPHS = re.compile(r".{1,2000}.*?(?:\n(?=\w)|\Z)", re.S)


@dataclass(frozen=True)
class WeightedInput:
    files: Sequence[Path]
    options: TextOptions
    weight: float = 1.0
    drop_repeats: bool = True

    @property
    def times(self) -> int:
        """How often to count the sample. Counts are whole, so a weight of 2.5 is three times a `share` of 5/6."""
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
    """The text of all inputs. It is read once here to count characters, and again by `sample` and `pieces`."""

    def __init__(self, inputs: Sequence[WeightedInput], special_tokens: Sequence[str], progress: Progress) -> None:
        self.inputs, self._progress = inputs, progress
        # When a text is encoded, a special token's spelling becomes that token. So no merge is learnt from it.
        self._special = pattern_of(special_tokens)
        self._special_starts = {token[0] for token in special_tokens}
        self.counts = np.zeros(CODE_POINTS)  # of each character, with the weights applied
        self.sizes: list[tuple[int, int]] = []  # of each input, in characters and in bytes
        self._read = 0
        for source in inputs:
            counts = np.zeros(CODE_POINTS, np.int64)
            for block in texts.read_ahead(self._blocks(source)):
                _count(to_codes(block), counts)
                self._read += len(block)
                progress("count text", self._read, 0, "characters")
            counts[0xD800:0xE000] = 0  # Lone surrogates are not characters.
            counts[ord(CUT)] = 0
            self.sizes.append((int(counts.sum()), int(counts @ UTF8_LENGTHS)))
            self.counts += counts * source.weight
        progress("count text", self._read, self._read, "characters")

    def size(self, in_bytes: bool) -> float:
        """The most that `sample(1)` can yield, in bytes or in characters."""
        sizes = [byte_count if in_bytes else characters for characters, byte_count in self.sizes]
        return sum(size * source.share for size, source in zip(sizes, self.inputs, strict=True))

    def sample(self, share: float) -> Iterator[tuple[WeightedInput, Codes]]:
        """This share of the sentences, in blocks, each with the input that it comes from."""
        return texts.read_ahead(self._sample(share))

    def pieces(self, share: float) -> Iterator[str]:
        """The same sample for `tokenizers`. It has no weights, so a piece is repeated as often as it counts."""
        for source, text in self.sample(share):
            for piece in to_text(text).split(CUT):
                yield from _PARAGRAPHS.findall(piece) * source.times

    def _sample(self, share: float) -> Iterator[tuple[WeightedInput, Codes]]:
        sampler, done = SentenceSampler(self.size(in_bytes=False) * share), 0
        for source in self.inputs:
            for block in texts.read_ahead(self._blocks(source)):
                yield source, sampler.keep(block, share * source.share, source.drop_repeats)
                done += len(block)
                self._progress("read text", done, self._read, "characters")

    def _blocks(self, source: WeightedInput) -> Iterator[str]:
        for path in source.files:
            kind = input_format(path, source.options.encoding)
            if kind in ("text", "document"):
                blocks = texts.text_blocks(path, source.options.encoding, keep_line_ends=kind == "document")
            else:
                blocks = map(CUT.join, texts.batched(documents([path], source.options, between=CUT)))
            for block in blocks:
                may_hold_special = any(start in block for start in self._special_starts)  # quicker than the pattern
                yield self._special.sub(CUT, block) if may_hold_special else block


@kernel
def _count(text: Codes, counts: NDArray[np.int64]) -> None:
    for c in text:
        counts[c] += 1
