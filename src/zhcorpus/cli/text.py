"""`convert` and `export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from zhcorpus.cli.options import as_option
from zhcorpus.cli.terminal import say
from zhcorpus.settings import Settings, TextOptions
from zhcorpus.settings.signatures import expand_settings


@expand_settings(TextOptions, as_option)
def convert(
    settings: TextOptions,
    source: Annotated[Path, typer.Argument(metavar="IN", help="A text, JSON Lines or Parquet file of any size.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A file of the same format.")],
    variant: Annotated[str, typer.Option(help=Settings.model_fields["variant"].description)] = "zh-cn",
    rules: Annotated[list[Path] | None, typer.Option(help=Settings.model_fields["rules"].description)] = None,
) -> None:
    """Convert the script of a file."""
    from zhcorpus.io.rewrite import convert_file
    from zhcorpus.script.converters import converter
    from zhcorpus.script.page import converter_with
    from zhcorpus.script.tables import read_user_rules

    if rules:
        checked = Settings(variant=variant, rules=rules)
        convert_file(source, out, converter_with(read_user_rules(rules), checked.variant), settings)
    else:
        convert_file(source, out, converter(variant), settings)


def export(
    release: Annotated[Path, typer.Argument(metavar="RELEASE", help="A release's folder.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A .txt or .jsonl file, perhaps with .gz, .bz2 or .xz.")],
    split: Annotated[Literal["all", "train", "validation"], typer.Option(help="Which articles.")] = "all",
) -> None:
    """Write a release's corpus as one text or JSON Lines file."""
    from zhcorpus.corpus.export import export as export_release
    from zhcorpus.corpus.schema import SPLITS

    count = export_release(release, out, SPLITS if split == "all" else [split])
    say(f"Wrote {count:,} articles to {out}.")
