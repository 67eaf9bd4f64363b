"""Whether training stays under `--memory`, for each engine and level: `memory.py TEXT SIZE`."""

import sys
import tempfile

from processes import ZHCORPUS, cost_of

from zhcorpus.settings import TrainSettings

CHOICES = (
    "--level char",
    "--level byte",
    "--vocab-size 262144",
    "--engine tokenizers",
    "--engine tokenizers --level byte",
    "--model wordpiece --no-split-han",
)


def main(text: str, limit: str) -> None:
    print("| Options | Peak memory ÷ limit |\n|---|--:|")
    for choice in CHOICES:
        with tempfile.TemporaryDirectory() as out:
            cost = cost_of([*ZHCORPUS, "train", text, "--out", out, "--memory", limit, *choice.split()])
        print(f"| `{choice}` | {cost.memory / int(TrainSettings(memory=limit).memory or 0):.2f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
