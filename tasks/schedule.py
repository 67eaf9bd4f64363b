"""What is particular to a run that the schedule started: its month, and trying again on the days after."""

import datetime
from typing import Any

from prefect import State, get_client
from prefect.client.schemas import FlowRun
from prefect.context import FlowRunContext
from prefect.states import Completed, Scheduled

from zhcorpus.errors import TryLater
from zhcorpus.io.printable import printable
from zhcorpus.settings import Settings
from zhcorpus.settings.signatures import without_nulls

SCHEDULED_WAIT_DAYS = 20


def deployed_run() -> FlowRun | None:
    context = FlowRunContext.get()
    return context.flow_run if context and context.flow_run and context.flow_run.deployment_id else None


def _parameters(run: FlowRun) -> dict[str, Any]:
    """Return a run's parameters. Where a schedule has null, they have the deployment's default.

    The UI's dialog for a schedule saves null for each optional parameter that is left alone, and Prefect lets it win.
    """
    if not (run.auto_scheduled and run.deployment_id):
        return run.parameters
    with get_client(sync_client=True) as client:
        parameters = client.read_deployment(run.deployment_id).parameters | without_nulls(run.parameters)
        client.update_flow_run(run.id, parameters=parameters)  # The run's page should show what it works with.
    return parameters


def for_this_run(settings: Settings) -> Settings:
    """Complete a scheduled run's settings. It asks for its own month, however late it starts, and waits for it."""
    run = deployed_run()
    if not (run and run.auto_scheduled and run.expected_start_time):
        return settings
    settings = Settings(**without_nulls(_parameters(run)))
    changes: dict[str, object] = {}
    if settings.wait_days is None:
        changes["wait_days"] = SCHEDULED_WAIT_DAYS
    if settings.date == "latest" and not settings.is_local:
        changes["date"] = f"{run.expected_start_time:%Y-%m}-01"
    return settings.model_copy(update=changes)


def waits_for_a_month(settings: Settings) -> bool:
    """Tell whether the run waits for a dump. It has nothing to do if any version has made that month's release."""
    return settings.wait_days is not None and not settings.is_local


def try_tomorrow(settings: Settings, error: TryLater) -> State[Any]:
    """Schedule another run for tomorrow and complete this one, so that no process waits. Raise on the last day."""
    run = deployed_run()
    if not (run and run.deployment_id and settings.wait_days):
        raise error
    tomorrow = datetime.datetime.now(datetime.UTC) + datetime.timedelta(days=1)
    with get_client(sync_client=True) as client:
        client.create_flow_run_from_deployment(
            run.deployment_id,
            name=run.name,
            parameters=_parameters(run) | {"date": settings.date, "wait_days": settings.wait_days - 1},
            state=Scheduled(scheduled_time=tomorrow),
            idempotency_key=f"after-{run.id}",
        )
    message = f"{error} Trying again in a day, up to {settings.wait_days} more times."
    return Completed(name="NotReady", message=printable(message))
