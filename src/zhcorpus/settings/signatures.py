"""Giving a command or a flow one parameter for each setting."""

import inspect
from collections.abc import Callable, Collection
from types import NoneType
from typing import Any, TypeVar, get_args, get_origin

from pydantic.fields import FieldInfo

from zhcorpus.settings import Options

Result = TypeVar("Result")


def without_nulls(parameters: dict[str, Any]) -> dict[str, Any]:
    """Leave out the parameters that are None, which means that they were not given."""
    return {name: value for name, value in parameters.items() if value is not None}


def expand_settings(
    model: type[Options],
    annotate: Callable[[str, FieldInfo], object],
    named_by_user: Callable[[], Collection[str]] = tuple,
) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Replace a function's `settings` parameter by one parameter for each field of `model`.

    Typer and Prefect pass every default as if it had been chosen, which would override a preset. So a parameter's
    default is handed on only if `named_by_user` lists it. None is never handed on.
    """

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        fields = {name: _parameter(name, field, annotate(name, field)) for name, field in model.model_fields.items()}

        def expanded(**values: Any) -> Result:
            passed = without_nulls({name: values.pop(name) for name in fields if name in values})
            named = named_by_user()
            chosen = {name: value for name, value in passed.items() if name in named or value != fields[name].default}
            return function(settings=model(**chosen), **values)

        own = [
            parameter for parameter in inspect.signature(function).parameters.values() if parameter.name != "settings"
        ]
        parameters = [*(parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in own), *fields.values()]
        for attribute in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(expanded, attribute, getattr(function, attribute))
        expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return expanded

    return decorate


def _parameter(name: str, field: FieldInfo, annotation: object) -> inspect.Parameter:
    """Make a parameter whose default suits its annotation: None if that is optional, and a list if it is a list."""
    kind = get_args(annotation)[0]
    default = None if NoneType in get_args(kind) else field.default
    if get_origin(kind) is list and not isinstance(default, list):
        default = [default]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
