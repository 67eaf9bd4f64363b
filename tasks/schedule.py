"""What is particular to a run that the schedule started: its month, and waiting for that month's dump."""

import datetime
from typing import Any

from prefect import State, get_client
from prefect.client.schemas import FlowRun
from prefect.context import FlowRunContext
from prefect.states import Completed, Scheduled

from zhcorpus.dump.fetch.site import NoSuchDump
from zhcorpus.release.plan import releases_of
from zhcorpus.release.store import Release
from zhcorpus.settings import Settings

SCHEDULED_WAIT_DAYS = 20


def _deployed_run() -> FlowRun | None:
    context = FlowRunContext.get()
    return context.flow_run if context and context.flow_run and context.flow_run.deployment_id else None


def for_this_run(settings: Settings) -> Settings:
    """A scheduled run asks for its own month, however late it starts, and not for whatever is newest."""
    run = _deployed_run()
    if not (run and run.auto_scheduled and run.expected_start_time and settings.date == "latest"):
        return settings
    days = SCHEDULED_WAIT_DAYS if settings.wait_days is None else settings.wait_days
    return settings.model_copy(update={"date": f"{run.expected_start_time:%Y-%m}-01", "wait_days": days})


def already_made(settings: Settings, series: str, training_inputs: str) -> Release | None:
    """If this run waits for a month's dump, return a release of that month, whichever layout and version made it."""
    if settings.wait_days is None or settings.dump or settings.sample:
        return None
    releases = releases_of(settings, settings.wiki).made_from(settings.date, series, training_inputs)
    return releases[-1] if releases else None


def try_tomorrow(settings: Settings, error: NoSuchDump) -> State[Any]:
    """Schedule another run for tomorrow and complete this one, so that no process waits. Raise on the last day."""
    run = _deployed_run()
    if not (run and run.deployment_id and settings.wait_days):
        raise error
    tomorrow = datetime.datetime.now(datetime.UTC) + datetime.timedelta(days=1)
    with get_client(sync_client=True) as client:
        client.create_flow_run_from_deployment(
            run.deployment_id,
            parameters=run.parameters | {"date": settings.date, "wait_days": settings.wait_days - 1},
            state=Scheduled(scheduled_time=tomorrow),
            idempotency_key=f"after-{run.id}",
        )
    return Completed(name="NotReady", message=f"{error} Trying again in a day, up to {settings.wait_days} more times.")
