"""How much text a trainer can take within a limit on memory."""

import math
from pathlib import Path

import psutil

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.sizes import format_size
from zhcorpus.settings import TrainSettings
from zhcorpus.tokenizer.training.merges import MAX_CELLS
from zhcorpus.tokenizer.training.text import TrainingText

_DEFAULT_SHARE = 0.6
# Peak memory is about a fixed part, plus so much a symbol: benchmarks/memory.py checks both, with room to spare.
_FIXED = 400_000_000
_PER_ENTRY = 3_000  # of the vocabulary, mostly for the pairs above the floor
_NATIVE_16_BITS, _NATIVE_32_BITS = 8.5, 11.5
_TOKENIZERS_PER_CHARACTER, _TOKENIZERS_PER_BYTE = 140, 105


def allowed() -> int:
    """The machine's memory, or the least limit of the control groups that this process is in."""
    limits, root = [psutil.virtual_memory().total], Path("/sys/fs/cgroup")
    membership = Path("/proc/self/cgroup")
    for line in membership.read_text(encoding="utf-8").splitlines() if membership.exists() else ():
        group = Path(line.split(":", 2)[2].lstrip("/"))
        for folder in (group, *group.parents):
            for file in (root / folder / "memory.max", root / "memory" / folder / "memory.limit_in_bytes"):
                if file.exists() and (limit := file.read_text(encoding="utf-8").strip()).isdigit():
                    limits.append(int(limit))
    return min(limits)


def share_that_fits(training_text: TrainingText, settings: TrainSettings) -> float:
    """To three figures, so that it can be typed as `--train-share` to repeat the result elsewhere."""
    if settings.train_share:
        return settings.train_share
    by_byte = settings.model == "bpe" and settings.level == "byte"
    if settings.model == "bpe" and settings.engine == "native":
        per_symbol = _NATIVE_16_BITS if settings.vocab_size < 1 << 16 else _NATIVE_32_BITS
    else:
        per_symbol = _TOKENIZERS_PER_BYTE if by_byte else _TOKENIZERS_PER_CHARACTER
    limit = int(settings.memory) if settings.memory else _DEFAULT_SHARE * allowed()
    fixed = _FIXED + _PER_ENTRY * settings.vocab_size
    if limit < 1.05 * fixed:
        raise ZhcorpusError(
            f"{format_size(limit)} is too little memory to train in: give --memory {format_size(1.1 * fixed)!r} or more."
        )
    share = min((limit - fixed) / per_symbol, MAX_CELLS / 1.6) / max(training_text.size(in_bytes=by_byte), 1)
    step = 10 ** (2 - math.floor(math.log10(share)))
    return min(math.floor(share * step) / step, 1.0)
