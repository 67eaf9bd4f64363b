"""Settings as command-line options."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, get_origin

import typer
from pydantic.fields import FieldInfo

from zhcorpus.cli.command import GIVEN_OPTIONS
from zhcorpus.io.files import local_path
from zhcorpus.settings import Options
from zhcorpus.settings.signatures import expand_settings


def _local(path: Path) -> Path:
    return local_path(Path(path))


Inputs = Annotated[
    list[Path], typer.Argument(metavar="INPUT...", help="A release, or files or folders of text, CSV, JSON or Parquet.")
]
Name = Annotated[str, typer.Argument(metavar="NAME", help="A tokenizer's folder, a release, or a name on the hub.")]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", callback=_local, help="The folder to write.")]


def with_options(
    model: type[Options], parameter: str = "settings", only: Collection[str] = ()
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Give a command one option for each field of `model`, or for `only` some, in place of its `parameter`."""
    return expand_settings(model, _as_option, GIVEN_OPTIONS.get, parameter, only)


def _as_option(name: str, field: FieldInfo) -> object:
    annotation = list[str] if field.annotation == str | list[str] else field.annotation
    repeated = " Repeatable." if get_origin(annotation) is list else ""
    option = typer.Option(
        f"--{name.replace('_', '-')}", help=f"{field.description}{repeated}", show_default=bool(field.default)
    )
    return Annotated[annotation, option]
