"""The whole job beside the usual tools, on any bzip2 dump: `pipeline.py DUMP`."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from processes import CORES, PEERS, ZHCORPUS, Cost, cost_of, print_costs


def main(dump: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        cost_of([*ZHCORPUS, "run", "--sample", "--data-dir", folder / "warm"])  # numba compiles once a machine
        run = [*ZHCORPUS, "run", "--dump", dump, "--data-dir"]
        costs = {
            "zhcorpus run": cost_of([*run, folder / "whole"]),
            "zhcorpus run, nothing to do": cost_of([*run, folder / "whole"]),
            "zhcorpus run --no-train": cost_of([*run, folder / "corpus", "--no-train"]),
        }
        floor = cost_of([*PEERS, "bzip2", dump])
        costs["bzip2 alone"] = replace(floor, wall=floor.wall / CORES, cpu=floor.cpu / CORES)
        recipe = {
            "wikiextractor --no-templates": cost_of([*PEERS, "wikiextractor", dump, folder / "extracted"]),
            "then OpenCC": cost_of([*PEERS, "opencc", folder / "extracted", folder / "text.txt"]),
            "then tokenizers": cost_of([*PEERS, "tokenizers", folder / "text.txt", folder / "tokenizer.json"]),
        }
    steps = recipe.values()
    whole = Cost(sum(step.wall for step in steps), sum(step.cpu for step in steps), max(step.memory for step in steps))
    costs |= recipe | {"reference recipe": whole}
    print_costs(costs, "zhcorpus run")
    corpus_only = costs["zhcorpus run --no-train"].wall
    speed = costs["wikiextractor --no-templates"].wall / corpus_only
    print(f"\n--no-train is {speed:.2f} times as fast as wikiextractor,")
    print(f"and takes {corpus_only / costs['bzip2 alone'].wall:.2f} times as long as bzip2 alone.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
