"""`train`, and the commands under `tokenizer`."""

import typer

from zhcorpus.cli.options import Inputs, Out, as_option
from zhcorpus.cli.terminal import bars, say
from zhcorpus.settings import TrainSettings, flat

app = typer.Typer(help="Inspect, compare, adapt and apply tokenizers.", no_args_is_help=True)


@flat(TrainSettings, as_option)
def train(settings: TrainSettings, inputs: Inputs, out: Out) -> None:
    """Train a tokenizer on your own files."""
    from zhcorpus.cli.summary import tokenizer_line, training_notes
    from zhcorpus.tokenizer.training import train_files

    with bars() as shown:
        facts = train_files(inputs, out, settings, shown.progress)
    say(f"Wrote a tokenizer of {facts['entries']:,} entries to {out}.", *training_notes(facts), tokenizer_line(out))
