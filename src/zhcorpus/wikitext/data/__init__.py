"""The tables of knowledge in this folder."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


def _read(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(_read(f"{name}.toml"))


@cache
def rows(name: str) -> dict[str, list[str]]:
    """A table with one entry a line, under each of the comma-separated keys in its first column."""
    lines = (line.split("\t") for line in _read(f"{name}.tsv").splitlines() if not line.startswith("#"))
    return {key: values for keys, *values in lines for key in keys.split(",")}
