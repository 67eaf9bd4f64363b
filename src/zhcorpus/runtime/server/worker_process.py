"""The process of a Prefect worker. Its argument is the name of the work pool."""

import asyncio
import os
import signal
import sys

from zhcorpus.runtime.server.children import follow_parent


def _end_runs() -> None:
    """Kill the worker and its flow runs. The next run reuses every shard that was finished."""
    import psutil

    for process in psutil.Process().children(recursive=True):
        if process.is_running():
            process.kill()
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    follow_parent(_end_runs)

    from prefect.workers.process import ProcessWorker

    asyncio.run(ProcessWorker(work_pool_name=sys.argv[1], name="zhcorpus serve").start())


if __name__ == "__main__":
    main()
