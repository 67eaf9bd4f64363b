"""Settings as a flow's flat parameters, each with its help in the UI's form, and the name of its runs."""

from pathlib import Path
from typing import Annotated

from prefect.runtime import flow_run
from pydantic import Field
from pydantic.fields import FieldInfo

from zhcorpus.settings import Settings
from zhcorpus.tasks.schedule import for_this_run


def as_flow_parameter(name: str, field: FieldInfo) -> object:
    return Annotated[(field.annotation, *field.metadata, Field(description=field.description))]


def run_name() -> str:
    settings = for_this_run(Settings(**flow_run.get_parameters()))
    if settings.sample:
        return "sample"
    return Path(settings.dump[0]).name if settings.dump else f"{settings.wiki} {settings.date}"
