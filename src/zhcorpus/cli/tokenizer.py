"""`train`, and the commands under `tokenizer`."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated

import typer

from zhcorpus import tokenizer
from zhcorpus.cli.command import CheckedCommand
from zhcorpus.cli.options import Inputs, Name, Out, as_option
from zhcorpus.cli.terminal import bars, say, say_table
from zhcorpus.settings import EncodeSettings, TextOptions, TrainSettings, parse_roles
from zhcorpus.settings.signatures import expand_settings

app = typer.Typer(help="Inspect, compare, adapt and apply tokenizers.", no_args_is_help=True)
Checkpoint = Annotated[
    str | None, typer.Option(metavar="NAME", help="A model to save beside the tokenizer, with rows for the new ids.")
]


@expand_settings(TrainSettings, as_option)
def train(settings: TrainSettings, inputs: Inputs, out: Out) -> None:
    """Train a tokenizer on your own files."""
    from zhcorpus.release.report.summary import tokenizer_line
    from zhcorpus.release.report.warnings import training_warnings

    with bars() as shown:
        summary = tokenizer.train(inputs, out=out, settings=settings, progress=shown.progress)
    notes = training_warnings(summary["entries"], settings.vocab_size, summary["train_share"], summary["input_bytes"])
    say(f"Wrote a tokenizer of {summary['entries']:,} entries to {out}.", *notes, f"  {tokenizer_line(out)}")


@app.command(cls=CheckedCommand)
def show(name: Name, text: Annotated[str, typer.Argument(metavar="TEXT")]) -> None:
    """Print one text's tokens, ids, mask and decoding."""
    shown = tokenizer.show(name, text)
    say(
        f"tokens   {' '.join(map(repr, shown.tokens))}",
        f"ids      {' '.join(map(str, shown.ids))}",
        f"mask     {' '.join(map(str, shown.attention_mask))}",
        f"decoded  {shown.decoded}",
    )


@app.command(cls=CheckedCommand)
@expand_settings(TextOptions, as_option)
def compare(
    settings: TextOptions,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Folders, hub names or tiktoken encodings.")],
    text: Annotated[list[Path], typer.Option(metavar="INPUT", help="The text to measure on. Repeatable.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Measure tokenizers side by side on your text."""
    results = tokenizer.compare(names, text, **settings.model_dump())
    if as_json:
        say(json.dumps([{"name": name, **dataclasses.asdict(figures)} for name, figures in results.items()], indent=2))
        return
    rows = [["Tokenizer", "Entries", "In use", "Chars/token", "Round trips", "Unknown", "Byte tokens", "MB/s"]]
    for name, got in results.items():
        sizes = (f"{got.entries:,}", f"{got.entries_used:,}", f"{got.characters_per_token:.3f}")
        shares = (f"{count / max(got.tokens, 1):.2%}" for count in (got.unknown_tokens, got.byte_tokens))
        rows.append(
            [name, *sizes, f"{got.round_trips:,}/{got.documents:,}", *shares, f"{got.megabytes_per_second:.1f}"]
        )
    say_table(rows)


@app.command(cls=CheckedCommand)
def add_special(
    name: Name,
    out: Out,
    token: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="A marker to add. Repeatable.")] = None,
    role: Annotated[list[str] | None, typer.Option(help="ROLE=TOKEN, such as cls_token=<CLS>. Repeatable.")] = None,
    checkpoint: Checkpoint = None,
) -> None:
    """Add markers that always stay single tokens."""
    ids = tokenizer.add_special(name, token or (), out=out, roles=parse_roles(role or []), checkpoint=checkpoint)
    say(*(f"{added} is {number}" for added, number in ids.items()), f"Wrote {out}.")


@app.command(cls=CheckedCommand)
@expand_settings(TextOptions, as_option)
def extend(
    settings: TextOptions,
    name: Name,
    inputs: Inputs,
    new_tokens: Annotated[int, typer.Option(help="How many tokens to add.")],
    out: Out,
    checkpoint: Checkpoint = None,
) -> None:
    """Teach a byte-level tokenizer Chinese, keeping its ids."""
    with bars() as shown:
        options = {"checkpoint": checkpoint, "progress": shown.progress, **settings.model_dump()}
        added = tokenizer.extend(name, inputs, new_tokens=new_tokens, out=out, **options)
    say(f"Added {added:,} tokens{', all that the text gives' if added < new_tokens else ''}. Wrote {out}.")


@app.command(cls=CheckedCommand)
def from_tiktoken(
    encoding: Annotated[str, typer.Argument(metavar="ENCODING", help="A name such as cl100k_base, or a rank file.")],
    out: Out,
    pattern: Annotated[str | None, typer.Option(help="A rank file's split pattern. By default GPT-4's.")] = None,
) -> None:
    """Make a Hugging Face tokenizer with tiktoken's ids."""
    tokenizer.from_tiktoken(encoding, out=out, pattern=pattern)
    say(f"Wrote {out}. Its ids matched tiktoken's on the sample text.")


@app.command(cls=CheckedCommand)
def to_tiktoken(name: Name, out: Out) -> None:
    """Export a byte-level tokenizer for tiktoken."""
    tokenizer.to_tiktoken(name, out=out)
    say(f"Wrote {out}. tiktoken's ids matched on the sample text.")


@app.command(cls=CheckedCommand)
@expand_settings(EncodeSettings, as_option)
def encode(settings: EncodeSettings, name: Name, inputs: Inputs, out: Out) -> None:
    """Turn text into Parquet files of ids, for training."""
    with bars() as shown:
        record = tokenizer.encode(name, inputs, out=out, settings=settings, progress=shown.progress)
    losses = {
        "truncated": "texts were truncated",
        "empty_records": "records had no text",
        "leftover_tokens": "tokens at the end filled no block",
    }
    say(
        f"Wrote {sum(record['rows'].values()):,} rows from {record['documents']:,} documents to {out}.",
        *(f"{record[key]:,} {what}." for key, what in losses.items() if record[key]),
        f"  data = datasets.load_dataset({str(out)!r})",
    )
