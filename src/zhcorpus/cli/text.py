"""`convert` and `export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from zhcorpus.cli.options import with_options
from zhcorpus.cli.terminal import say, warn, warn_of_unread_files
from zhcorpus.settings import VARIANT_HELP, Settings, TextOptions

_EXPORTED = "A .parquet file; a .txt or .jsonl file, perhaps with .gz, .bz2, .xz or .zst; or - for standard output."


@with_options(TextOptions)
def convert(
    settings: TextOptions,
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A text, CSV, JSON or Parquet file, or a folder of them.")
    ],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The same kind as IN, or - for standard output.")],
    variant: Annotated[str, typer.Option(help=VARIANT_HELP)] = "zh-cn",
    rules: Annotated[list[Path] | None, typer.Option(help=Settings.model_fields["rules"].description)] = None,
) -> None:
    """Convert the script of a file, or of a folder of files."""
    from zhcorpus.inputs.rewrite import convert_path
    from zhcorpus.script.converters import converter
    from zhcorpus.script.page import converter_with
    from zhcorpus.script.user_rules import read_user_rules

    if rules:
        checked = Settings(variant=variant, rules=rules)
        convert_path(source, out, converter_with(read_user_rules(rules), checked.variant), settings)
    else:
        convert_path(source, out, converter(variant), settings)
    warn_of_unread_files([source], with_splits=False)


def export(
    release: Annotated[Path, typer.Argument(metavar="RELEASE", help="A release's folder.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help=_EXPORTED)],
    split: Annotated[Literal["all", "train", "validation"], typer.Option(help="Which articles.")] = "all",
    unit: Annotated[
        Literal["article", "section", "paragraph", "sentence"], typer.Option(help="What one record holds.")
    ] = "article",
    max_chars: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Cut longer units, at sentence ends and table rows.")
    ] = None,
    since: Annotated[
        Path | None, typer.Option(metavar="RELEASE", help="Write only what was added, changed or removed after it.")
    ] = None,
    to: Annotated[
        Literal["text", "jsonl", "parquet"] | None, typer.Option(help="The format, if OUT's name tells none.")
    ] = None,
    separator: Annotated[
        str | None, typer.Option(metavar="LINE", help="In plain text, the line after each article. By default blank.")
    ] = None,
) -> None:
    """Write a release's corpus, its pieces or its changes as one file."""
    from zhcorpus.corpus.schema import SPLITS
    from zhcorpus.exporting.export import export as export_release
    from zhcorpus.io.outputs import is_stream

    splits = SPLITS if split == "all" else [split]
    counts = export_release(
        release, out, splits, unit=unit, max_chars=max_chars, since=since, to=to, separator=separator
    )
    what = "articles" if unit == "article" and not max_chars else "pieces"
    amount = f"{counts.total():,}"
    if since:
        amount = f"{counts['added']:,} added, {counts['changed']:,} changed and {counts['removed']:,} removed"
    tell = warn if is_stream(out) else say
    tell(f"Wrote {amount} {what} to {out}.")
