"""`show`, which tells what became of one page."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from zhcorpus.cli.releases import DataDir, Wiki
from zhcorpus.cli.terminal import say
from zhcorpus.release.links import LATEST
from zhcorpus.release.store import find_release
from zhcorpus.settings import Settings

_NAME = "A title in either script, an alias, or a page's id. Where a number is a title too, id:12 is the id."
_HTML = "Write a page with the wikitext and the text side by side, and the losses marked."


def show(
    name: Annotated[str, typer.Argument(metavar="TITLE-OR-ID", help=_NAME)],
    data_dir: DataDir = Settings.model_fields["data_dir"].default,
    release: Annotated[str, typer.Option(metavar="NAME", help="A release's name, link or folder.")] = LATEST,
    wiki: Wiki = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help=_HTML)] = None,
) -> None:
    """Show an article's text, and what was dropped from it.

    For a page that is not in the corpus, say why.
    """
    from zhcorpus.io.outputs import check_output_file, is_stream, output_file

    if html:
        check_output_file(html)
    found = find_release(release, data_dir, wiki)
    gc.disable()  # Most of the time goes into loading the cleaner, and the collector would add a tenth in all.
    try:
        from zhcorpus.show.fate import fate_of
        from zhcorpus.show.terminal import head_of, lines_of

        fate = fate_of(name, found)
        if html:
            from zhcorpus.show.html import html_of

            with output_file(html) as file:
                file.write(html_of(fate).encode())
            if not is_stream(html):
                say(*head_of(fate), f"Wrote {html}.")
        else:
            say(*lines_of(fate))
    finally:
        gc.freeze()  # Nor need it go through all those objects when the process ends.
        gc.enable()
