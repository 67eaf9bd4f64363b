"""BPE trainers side by side on any text file, at 40,960 entries: `trainers.py TEXT [--alone] [MORE_TEXT...]`.

With --alone, only zhcorpus runs, on each file in turn, to show how it grows.
"""

import sys
import tempfile
from pathlib import Path

from processes import PEERS, ZHCORPUS, cost_of, print_costs


def main(texts: list[Path], alone: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        train = [*ZHCORPUS, "train", "--out", scratch, "--train-share", "1"]
        cost_of([*train, __file__])  # numba compiles once a machine
        costs = {f"zhcorpus, {text.name}": cost_of([*train, text]) for text in texts}
        if not alone:
            costs["tokenizers, reference recipe"] = cost_of([*PEERS, "tokenizers", texts[0], f"{scratch}/other.json"])
            costs["sentencepiece BPE"] = cost_of([*PEERS, "sentencepiece", texts[0], f"{scratch}/pieces"])
            costs["zhcorpus --level byte"] = cost_of([*train, texts[0], "--level", "byte"])
            costs["rustbpe"] = cost_of([*PEERS, "rustbpe", texts[0]])
    print_costs(costs, next(iter(costs)))


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:] if name != "--alone"], "--alone" in sys.argv)
