"""The deployment `corpus/zhwiki`, for `zhcorpus serve`. `prefect.yaml` declares the same for `prefect deploy`."""

from pathlib import Path
from typing import Any

from prefect import get_client
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType
from prefect.workers.process import ProcessWorker

from zhcorpus.flows.corpus import corpus

NAME, WORK_POOL = "zhwiki", "zhcorpus"
MONTHLY = "0 3 3 * *"  # UTC. A dump is dated the 1st and takes days; a run that is early tries again by itself.


def register(parameters: dict[str, Any]) -> None:
    """Runs start in the current folder, so that a relative path means what it does here."""
    with get_client(sync_client=True) as client:
        template = ProcessWorker.get_default_base_job_template()
        client.create_work_pool(
            WorkPoolCreate(name=WORK_POOL, type="process", base_job_template=template), overwrite=True
        )
    deployment: Any = corpus.to_deployment(
        NAME,
        schedule=Cron(MONTHLY, timezone="UTC", slug="monthly"),
        parameters=parameters,
        work_pool_name=WORK_POOL,
        job_variables={"working_dir": str(Path.cwd())},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    deployment.apply()
