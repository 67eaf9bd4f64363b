"""The public interface as plain data. Run this file to print the record of a new release."""

import dataclasses
import inspect
import json
from typing import Literal, get_args, get_origin

import typer.main
from prefect.flows import load_flow_from_entrypoint

import zhcorpus
import zhcorpus.cli
import zhcorpus.tokenizer

FLOWS = ("zhcorpus.flows.corpus.corpus", "zhcorpus.flows.download.download")


def _default(value):
    if value is inspect.Parameter.empty:
        return "required"
    return "a function" if callable(value) else repr(value)


def _signature(function):
    described = {}
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"position {position}"
        described[parameter.name] = f"{place}; {_default(parameter.default)}"
    return described


def _public(value):
    if hasattr(value, "model_fields"):
        return {name: f"keyword; {field.default!r}" for name, field in value.model_fields.items()}
    if inspect.isclass(value) and issubclass(value, Exception):
        return {base.__name__: "base class" for base in value.__mro__[1:]}
    return _signature(value)


def _commands(command, name):
    described = {}
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for parameter in command.params:
        default = "required" if parameter.required else str(parameter.default)
        if parameter in arguments:
            described[f"argument {arguments.index(parameter)}"] = f"takes {parameter.nargs}; {default}"
            continue
        form = "flag" if parameter.is_flag else "repeatable" if parameter.multiple else "one value"
        annotation = parameter.type_descriptor.annotation
        for spelling in parameter.opts:
            described[spelling] = f"{form}; {default}"
            if get_origin(annotation) is Literal:
                described.update({f"{spelling} {choice}": "choice" for choice in get_args(annotation)})
    yield name, described
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(subcommand, f"{name} {word}")


def describe():
    """For each command, flow and public name, its parameters with their defaults."""
    described = dict(_commands(typer.main.get_command(zhcorpus.cli.app), "zhcorpus"))
    for path in FLOWS:
        flow = load_flow_from_entrypoint(path)
        described[f"flow {flow.name} at {path}"] = _signature(flow.fn)
    for package in (zhcorpus, zhcorpus.tokenizer):
        for name in package.__all__:
            described[f"{package.__name__}.{name}"] = _public(getattr(package, name))
    shown = inspect.signature(zhcorpus.tokenizer.show).return_annotation
    figures = inspect.signature(zhcorpus.tokenizer.compare).return_annotation.__args__[1]
    for name, result in (("show", shown), ("compare", figures)):
        described[f"the result of {name}"] = {field.name: "field" for field in dataclasses.fields(result)}
    return described


if __name__ == "__main__":
    print(json.dumps(describe(), indent=1))
