"""Giving a command or a flow one parameter for each setting."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic.fields import FieldInfo

from zhcorpus.settings import Options

Result = TypeVar("Result")


def expand_settings(
    model: type[Options], annotate: Callable[[str, FieldInfo], object]
) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Replace a function's `settings` parameter by one parameter for each field of `model`."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        def expanded(**values: Any) -> Result:
            settings = model(**{name: values.pop(name) for name in model.model_fields if name in values})
            return function(settings=settings, **values)

        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters = [
            p.replace(kind=keyword) for p in inspect.signature(function).parameters.values() if p.name != "settings"
        ]
        for name, field in model.model_fields.items():
            parameters.append(inspect.Parameter(name, keyword, default=field.default, annotation=annotate(name, field)))
        for attribute in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(expanded, attribute, getattr(function, attribute))
        expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return expanded

    return decorate
