"""The deployment `corpus/zhwiki`, for `zhcorpus serve`. `prefect.yaml` declares the same for `prefect deploy`."""

from pathlib import Path
from typing import Any

from prefect import Flow, get_client
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType
from prefect.workers.process import ProcessWorker

NAME, WORK_POOL = "zhwiki", "zhcorpus"
# On the 3rd, in UTC. A dump is dated the 1st but takes days to appear. A run that comes too early tries again later.
MONTHLY = "0 3 3 * *"


def register(flow: Flow[..., Any], parameters: dict[str, Any]) -> None:
    """Make the work pool and the deployment. Its runs start in the current folder, so relative paths keep working."""
    with get_client(sync_client=True) as client:
        template = ProcessWorker.get_default_base_job_template()
        client.create_work_pool(
            WorkPoolCreate(name=WORK_POOL, type="process", base_job_template=template), overwrite=True
        )
    deployment: Any = flow.to_deployment(
        NAME,
        schedule=Cron(MONTHLY, timezone="UTC", slug="monthly"),
        parameters=parameters,
        work_pool_name=WORK_POOL,
        job_variables={"working_dir": str(Path.cwd())},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    deployment.apply()
