"""What we ask of the Prefect API outside a flow."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
from prefect import State, get_client
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.states import Crashed, Scheduled

from zhcorpus.errors import ZhcorpusError

_DRAIN_SECONDS = 20
_UNFINISHED = {"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}}


def check_reachable() -> None:
    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise ZhcorpusError(
                f"The Prefect API at {client.api_url} does not answer ({error}): "
                "start it, or unset PREFECT_API_URL to use a private one."
            )


def close_dead_runs() -> None:
    """On a server that has just started, a run that seems to be going was killed, or died with the machine.

    One that the schedule is behind, and no person, is due again: it has a key that keeps it from being made twice.
    """
    again: State[None] = Scheduled(scheduled_time=datetime.datetime.now(datetime.UTC))
    crashed: State[None] = Crashed(message="Its process ended without a word. The next run reuses what it finished.")
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(_UNFINISHED)):
            resumes = run.deployment_id and run.idempotency_key and run.state_name != "Cancelling"
            client.set_flow_run_state(run.id, again if resumes else crashed, force=True)
        for task in client.read_task_runs(task_run_filter=TaskRunFilter.model_validate(_UNFINISHED)):
            client.set_task_run_state(task.id, crashed, force=True)


@contextmanager
def session() -> Iterator[None]:
    """Around a flow. Task states and logs are sent in the background, and would be lost at exit."""
    patience = _DRAIN_SECONDS
    try:
        yield
    except httpx.TransportError as error:  # our own downloads do not use httpx
        patience = 0
        raise ZhcorpusError(
            f"The Prefect server at {error.request.url.netloc.decode()} stopped answering: "
            "run again; finished work is kept."
        ) from error
    finally:
        EventsWorker.drain_all(timeout=patience)
        APILogWorker.drain_all(timeout=patience)
