"""What the log of a run shows of an error."""

import logging

from zhcorpus.errors import explanation


def hide_tracebacks_of_explained_errors() -> None:
    """Have this process log a failure that the user can act on without its traceback.

    Prefect logs one at the task, at the flow and at its engine. Call this in each process that runs a flow or tasks.
    """
    for name in ("prefect.task_runs", "prefect.flow_runs"):
        logging.getLogger(name).addFilter(_without_traceback)


def _without_traceback(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    if error is None or explanation(error) is None:
        return True
    record.exc_info = None
    return not record.getMessage().startswith("Engine execution exited with unexpected exception")
