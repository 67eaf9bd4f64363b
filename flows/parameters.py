"""A flow as the UI shows it: the form of its parameters, the names of its runs, and its errors in the form's words."""

import functools
import json
from collections.abc import Callable
from typing import Annotated, Any

from prefect import get_run_logger
from prefect.runtime import flow_run
from prefect.states import Failed
from pydantic import Field
from pydantic.fields import FieldInfo

from zhcorpus.errors import ZhcorpusError, explanation
from zhcorpus.io.printable import printable
from zhcorpus.runtime.run_logs import hide_tracebacks_of_explained_errors
from zhcorpus.settings import Settings
from zhcorpus.settings.form_words import in_the_forms_words
from zhcorpus.settings.signatures import without_nulls
from zhcorpus.tasks.schedule import deployed_run, for_this_run

_SET_BY_A_PRESET = Settings(preset="chat").model_fields_set


def as_flow_parameter(name: str, field: FieldInfo) -> object:
    """Annotate a setting for the form. One that a preset replaces starts as None, so a value there was typed."""
    kind: Any = field.annotation
    description = in_the_forms_words(field.description or "")
    if name in _SET_BY_A_PRESET and field.default not in (None, []):
        kind, description = kind | None, f"{description} By default {json.dumps(field.default)}, or the preset's."
    return Annotated[(kind, *field.metadata, Field(description=description, json_schema_extra=field.json_schema_extra))]


def failing_in_one_sentence(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make a failure that the user can act on the run's state, and an error in its log. A caller gets it raised."""

    @functools.wraps(function)
    def explained(**parameters: Any) -> Any:
        hide_tracebacks_of_explained_errors()
        try:
            return function(**parameters)
        except Exception as error:
            sentence = explanation(error)
            if sentence is None:
                raise
            sentence = printable(in_the_forms_words(sentence))
            get_run_logger().error("%s", sentence)
            return Failed(message=sentence, data=error)

    return explained


def run_name() -> str:
    """Name a run like `zhwiki 2026-12-01 zh-tw`. One that a person starts from the deployment has its name already."""
    given, run = flow_run.get_name() or "", deployed_run()
    if run and not run.auto_scheduled:
        return given
    try:
        settings = for_this_run(Settings(**without_nulls(flow_run.get_parameters())))
    except ZhcorpusError:  # The run is about to fail, and will say why.
        return given
    dump = settings.dump[0].name if settings.dump else f"{settings.wiki} {settings.date}"
    choices = [choice for choice in (settings.variant, settings.format) if choice not in ("auto", "text")]
    return " ".join(["sample" if settings.sample else dump, *choices])
