"""The deployment `corpus/zhwiki`, for `zhcorpus serve`. `prefect.yaml` declares the same for `prefect deploy`."""

import contextlib
import json
import re
from pathlib import Path
from typing import Any

from prefect import Flow, get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentUpdate, WorkPoolCreate
from prefect.client.schemas.responses import DeploymentResponse
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType
from prefect.workers.process import ProcessWorker

from zhcorpus.errors import ZhcorpusError
from zhcorpus.settings import Settings

NAME, WORK_POOL = "zhwiki", "zhcorpus"
# On the 3rd, in UTC. A dump is dated the 1st but takes days to appear. A run that comes too early tries again later.
MONTHLY = "0 3 3 * *"


def register(flow: Flow[..., Any], data_dir: Path, given: dict[str, Any]) -> list[str]:
    """Make the work pool and the deployment, or bring them up to date. Return what the user should be told.

    Its runs start in the current folder, so relative paths keep working.
    """
    given = given | {"data_dir": str(data_dir.absolute())}
    with get_client(sync_client=True) as client:
        template = ProcessWorker.get_default_base_job_template()
        with contextlib.suppress(ObjectAlreadyExists):
            client.create_work_pool(WorkPoolCreate(name=WORK_POOL, type="process", base_job_template=template))
        try:
            saved = client.read_deployment_by_name(f"{flow.name}/{NAME}")
        except ObjectNotFound:
            _create(flow, given)
            return []
        _update(client, saved, flow, given)
    return _notes(saved, given)


def _create(flow: Flow[..., Any], parameters: dict[str, Any]) -> None:
    deployment: Any = flow.to_deployment(
        NAME,
        schedule=Cron(MONTHLY, timezone="UTC", slug="monthly"),
        parameters=parameters,
        # The form lists each variant once, but `zh_TW` is taken too. So the flow checks its parameters itself.
        enforce_parameter_schema=False,
        work_pool_name=WORK_POOL,
        job_variables={"working_dir": str(Path.cwd())},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    deployment.apply()


def _update(client: SyncPrefectClient, saved: DeploymentResponse, flow: Flow[..., Any], given: dict[str, Any]) -> None:
    """Only these fields are sent, so the schedules and all else that was set in the UI stay."""
    update = DeploymentUpdate(
        parameters=saved.parameters | given,
        parameter_openapi_schema=flow.parameters.model_dump_for_openapi(),
        enforce_parameter_schema=False,
        job_variables=saved.job_variables | {"working_dir": str(Path.cwd())},
    )
    client.update_deployment(saved.id, update)


def _notes(saved: DeploymentResponse, given: dict[str, Any]) -> list[str]:
    defaults = Settings().model_dump(mode="json")
    before = defaults | saved.parameters
    kept = {name: value for name, value in before.items() if name not in given and value != defaults.get(name)}
    notes = []
    if kept:
        listed = ", ".join(f"{name}={_shown(value)}" for name, value in kept.items())
        notes.append(f"These saved defaults stay, and can be changed in the UI: {listed}")
    for name, value in given.items():
        if before[name] != value:
            notes.append(f"The command line overrides the saved {name}: {_shown(before[name])} is now {_shown(value)}.")
    try:
        Settings(**kept | given)
    except ZhcorpusError as error:
        notes.append(f"Runs will fail until these defaults are changed in the UI. {error}")
    if saved.paused or not any(schedule.active for schedule in saved.schedules):
        notes.append(f"No schedule is active, so no run starts by itself. To get one, add `{MONTHLY}` in the UI.")
    return notes


def _shown(value: object) -> str:
    """An address is shown without the password that it may hold."""
    return re.sub("//[^/]*@", "//", json.dumps(value, ensure_ascii=False))
