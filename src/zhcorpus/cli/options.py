"""Settings as command-line options."""

from pathlib import Path
from typing import Annotated, get_origin

import typer
from pydantic.fields import FieldInfo

from zhcorpus.io.files import local_path


def _local(path: Path) -> Path:
    return local_path(Path(path))


Inputs = Annotated[
    list[Path], typer.Argument(metavar="INPUT...", help="A release, or text, JSON Lines or Parquet files.")
]
Name = Annotated[str, typer.Argument(metavar="NAME", help="A tokenizer's folder, a release, or a name on the hub.")]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", callback=_local, help="The folder to write.")]


def as_option(name: str, field: FieldInfo) -> object:
    repeated = " Repeatable." if get_origin(field.annotation) is list else ""
    option = typer.Option(
        f"--{name.replace('_', '-')}", help=f"{field.description}{repeated}", show_default=bool(field.default)
    )
    return Annotated[field.annotation, option]
