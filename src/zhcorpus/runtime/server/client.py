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
    """Check that the API answers, and takes our password. It tells anyone of its health, so that is two requests."""
    with get_client(sync_client=True) as client:
        error = client.api_healthcheck()
        if error and not isinstance(error, httpx.HTTPStatusError):
            raise ZhcorpusError(
                f"The Prefect API at {client.api_url} does not answer ({error}): "
                "start it, or unset PREFECT_API_URL to use a private one."
            )
        with _refusals_explained():
            client.read_flows(limit=1)


@contextmanager
def _refusals_explained() -> Iterator[None]:
    try:
        yield
    except httpx.HTTPStatusError as error:
        status, server = error.response.status_code, error.request.url.netloc.decode()
        if status in (401, 403):
            advice = "set PREFECT_API_AUTH_STRING to its user:password, or PREFECT_API_KEY for Prefect Cloud"
            raise ZhcorpusError(f"The Prefect server at {server} wants a password, or another one: {advice}.") from None
        raise ZhcorpusError(f"The Prefect server at {server} answered {status}: check PREFECT_API_URL.") from error


def close_dead_runs(work_pool: str | None = None) -> None:
    """Close the runs that seem to be going. When a server, or the only worker of `work_pool`, starts, they have died.

    A run that the schedule started is made due again, and one that a person started is marked as crashed. The first
    kind is told by its idempotency key, which also means that the schedule would never make it a second time.
    """
    again: State[None] = Scheduled(scheduled_time=datetime.datetime.now(datetime.UTC))
    crashed: State[None] = Crashed(message="Its process ended without a word. The next run reuses what it finished.")
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(_UNFINISHED)):
            if work_pool not in (None, run.work_pool_name):
                continue
            of_this_run = TaskRunFilter.model_validate(_UNFINISHED | {"flow_run_id": {"any_": [run.id]}})
            for task in client.read_task_runs(task_run_filter=of_this_run):
                client.set_task_run_state(task.id, crashed, force=True)
            resumes = run.deployment_id and run.idempotency_key and run.state_name != "Cancelling"
            client.set_flow_run_state(run.id, again if resumes else crashed, force=True)


@contextmanager
def reporting_to_server() -> Iterator[None]:
    """Run a flow in this block. At its end the server has every state and log, or else the error says that it died."""
    timeout = _DRAIN_SECONDS
    try:
        with _refusals_explained():
            yield
    except httpx.TransportError as error:  # Our own downloads do not use httpx, so this is Prefect's client.
        timeout = 0
        raise ZhcorpusError(
            f"The Prefect server at {error.request.url.netloc.decode()} stopped answering: "
            "run again; finished work is kept."
        ) from error
    finally:
        send_pending_events_and_logs(timeout)


def send_pending_events_and_logs(timeout: float) -> None:
    """Wait for Prefect's background threads, which it would do only as the process exits."""
    EventsWorker.drain_all(timeout=timeout)
    APILogWorker.drain_all(timeout=timeout)
