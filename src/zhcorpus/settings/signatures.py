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
    parameter: str = "settings",
    only: Collection[str] = (),
) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Replace a function's `parameter` by one parameter for each field of `model`, or for `only` some of them.

    Typer and Prefect pass every default as if it had been chosen, which would override a preset. So a parameter's
    default is handed on only if `named_by_user` lists it. None is never handed on.
    """

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        offered = {name: model.model_fields[name] for name in only or model.model_fields}
        fields = {name: _parameter(name, field, annotate(name, field)) for name, field in offered.items()}

        def expanded(**values: Any) -> Result:
            passed = without_nulls({name: values.pop(name) for name in fields if name in values})
            named = named_by_user()
            chosen = {name: value for name, value in passed.items() if name in named or value != fields[name].default}
            return function(**{parameter: model(**chosen)}, **values)

        own = [other for other in inspect.signature(function).parameters.values() if other.name != parameter]
        parameters = [*(other.replace(kind=other.KEYWORD_ONLY) for other in own), *fields.values()]
        for attribute in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(expanded, attribute, getattr(function, attribute))
        expanded.__annotations__ = {one.name: one.annotation for one in parameters}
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
