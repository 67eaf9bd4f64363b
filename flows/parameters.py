"""A flow as the UI shows it: the form of its parameters, the names of its runs, and its errors in the form's words."""

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from prefect.runtime import flow_run
from prefect.states import Failed
from pydantic import Field
from pydantic.fields import FieldInfo

from zhcorpus.errors import ZhcorpusError, explanation
from zhcorpus.io.printable import printable
from zhcorpus.runtime.prefect_internals import is_made_up_name
from zhcorpus.settings import Settings
from zhcorpus.tasks.schedule import deployed_run, for_this_run

_OPTION = re.compile(r"(?<![\w/.-])--([a-z]+(?:-[a-z]+)*)")


def as_flow_parameter(name: str, field: FieldInfo) -> object:
    shown = Field(description=in_the_forms_words(field.description or ""), json_schema_extra=field.json_schema_extra)
    return Annotated[(field.annotation, *field.metadata, shown)]


def in_the_forms_words(message: str) -> str:
    """The option `--vocab-size` is the parameter `vocab_size`."""

    def parameter(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        return name if name in Settings.model_fields else option[0]

    return _OPTION.sub(parameter, message)


def failing_in_one_sentence(function: Callable[..., Any]) -> Callable[..., Any]:
    """In a deployment, a failure that the user can act on becomes the run's state. Elsewhere it is raised."""

    @functools.wraps(function)
    def explained(**parameters: Any) -> Any:
        try:
            return function(**parameters)
        except Exception as error:
            sentence = explanation(error)
            if sentence is None or deployed_run() is None:
                raise
            sentence = printable(in_the_forms_words(sentence))
            return Failed(message=sentence, data=ZhcorpusError(sentence))

    return explained


def run_name() -> str:
    """A name that someone has given stays. Any other becomes one such as `zhwiki 2026-12-01 zh-cn`."""
    given = flow_run.get_name() or ""
    if not is_made_up_name(given):
        return given
    parameters = flow_run.get_parameters()
    try:
        settings = for_this_run(Settings(**parameters))
    except ZhcorpusError:  # The run is about to fail, and will say why.
        return given
    words = [_name_of_dump(settings)]
    if "variant" in parameters:  # The flow `download` has none.
        words.append(settings.variant)
    if settings.format != "text":
        words.append(settings.format)
    return " ".join(words)


def _name_of_dump(settings: Settings) -> str:
    if settings.sample:
        return "sample"
    if settings.dump:
        return Path(settings.dump[0]).name
    return f"{settings.wiki} {settings.date}"
