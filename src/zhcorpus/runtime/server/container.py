"""What the worker's container does each time it starts, as `zhcorpus serve` does: resume runs, and deploy the flow."""

import importlib
from pathlib import Path

from zhcorpus.runtime.server import client, deployment

_FLOW = "zhcorpus.flows.corpus"


def main() -> None:
    client.check_reachable()
    client.close_dead_runs(deployment.WORK_POOL)
    for note in deployment.register(importlib.import_module(_FLOW).corpus, Path("data"), {}):
        print(note)


if __name__ == "__main__":
    main()
