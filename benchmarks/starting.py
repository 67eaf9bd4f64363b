"""What starting and ending cost, beside another version: `starting.py FOLDER`.

FOLDER holds that version, as `pip install --no-deps --target FOLDER` leaves it. Each time is the median of three.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from processes import ZHCORPUS, cost_of

ROUNDS = 3


def first_and_later_run(search_path: str) -> tuple[float, float]:
    """The first run finds every cache empty. Each run has a new data directory."""
    with tempfile.TemporaryDirectory() as scratch:
        variables = [f"PYTHONPATH={search_path}", f"NUMBA_CACHE_DIR={scratch}/numba", f"XDG_CACHE_HOME={scratch}/cache"]
        run = ["env", *variables, *ZHCORPUS, "run", "--sample", "--data-dir"]
        return cost_of([*run, Path(scratch, "first")]).wall, cost_of([*run, Path(scratch, "later")]).wall


def main(other: str) -> None:
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(first_and_later_run(""))
        theirs.append(first_and_later_run(other))
    print("| `run --sample` | This version | The other | This ÷ the other |\n|---|--:|--:|--:|")
    for number, name in enumerate(("The first run on a machine", "A later run")):
        our_time = median(times[number] for times in ours)
        their_time = median(times[number] for times in theirs)
        print(f"| {name} | {our_time:.1f} s | {their_time:.1f} s | {our_time / their_time:.2f} |")


if __name__ == "__main__":
    main(sys.argv[1])
