"""Where a run's time goes, for several runs side by side: `steps.py "DUMP [OPTION...]"...`.

A step's time runs from its first task's start to its last task's end, as the run's Prefect server recorded them.
"""

import shlex
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from processes import ZHCORPUS, cost_of

STEPS = ("extract", "index", "convert", "select", "tokenizer", "publish")
SPAN = "SELECT 86400 * (julianday(max(end_time)) - julianday(min(start_time))) FROM task_run WHERE name LIKE ? || ' %'"


def seconds_of_step(data_dir: Path, step: str) -> float:
    with closing(sqlite3.connect(data_dir / ".prefect" / "prefect.db")) as database:
        return database.execute(SPAN, (step,)).fetchone()[0] or 0


def main(runs: list[str]) -> None:
    print(f"| Run | {' | '.join(STEPS)} | the rest | Wall | Peak memory | Largest worker | Disk |\n|---|{'--:|' * 11}")
    for run in runs:
        with tempfile.TemporaryDirectory() as data:
            cost = cost_of([*ZHCORPUS, "run", "--data-dir", data, "--dump", *shlex.split(run)])
            seconds = [seconds_of_step(Path(data), step) for step in STEPS]
            disk = sum(path.stat().st_size for path in Path(data).rglob("*"))
        times = (f"{span:.1f} s" for span in (*seconds, cost.wall - sum(seconds), cost.wall))
        sizes = (f"{size / 1e9:.2f} GB" for size in (cost.memory, cost.largest_worker, disk))
        print(f"| {run} | {' | '.join((*times, *sizes))} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
