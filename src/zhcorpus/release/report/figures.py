"""A manifest's figures as rows of label and value, for every place that shows them."""

from zhcorpus.io.sizes import format_size
from zhcorpus.release.counts import REASONS
from zhcorpus.release.manifest import Comparison, Counts, TokenizerRecord

Rows = list[tuple[str, str]]


def funnel(counts: Counts) -> list[tuple[str, int]]:
    """From the pages read, through each reason for dropping one, to the articles written."""
    drops = [(f"− {label}", counts.dropped.get(reason, 0)) for reason, label in REASONS.items()]
    return [("Pages read", counts.pages), *drops, ("Articles written", counts.articles)]


def count_rows(counts: Counts) -> Rows:
    sizes = [("Train", counts.train), ("Validation", counts.validation), ("Characters", counts.characters)]
    rows = [(label, f"{count:,}") for label, count in funnel(counts) + sizes]
    return [*rows, ("Text", format_size(counts.text_bytes))]


def tokenizer_rows(tokenizer: TokenizerRecord) -> Rows:
    figures = tokenizer.figures
    trained = "no: carried unchanged" if tokenizer.carried_from else f"on {tokenizer.train_share:.1%} of the text"
    return [
        ("Entries", f"{figures.entries:,}"),
        ("Trained", trained),
        ("Measured on", f"{figures.documents:,} {tokenizer.measured_on} articles"),
        ("Characters a token", f"{figures.characters_per_token:.3f}"),
        ("Exact round trips", f"{figures.round_trips:,} of {figures.documents:,}"),
        ("Byte tokens", f"{figures.byte_tokens / max(figures.tokens, 1):.2%}"),
        ("Unknown tokens", f"{figures.unknown_tokens:,}"),
        ("Entries in use", f"{figures.entries_used:,}"),
    ]


def comparison_rows(comparison: Comparison) -> Rows:
    sign = "−" if comparison.text_bytes_change < 0 else "+"
    rows = [
        ("Previous release", comparison.previous),
        ("Articles added", f"{comparison.added:,}"),
        ("Articles changed", f"{comparison.changed:,}"),
        ("Articles removed", f"{comparison.removed:,}"),
        ("Text", sign + format_size(abs(comparison.text_bytes_change))),
    ]
    vocabulary = comparison.vocabulary
    if vocabulary:
        rows.append(("New tokens", f"{vocabulary.new_tokens:,} of {vocabulary.entries:,}"))
        rows.append(("Tokens with another id", f"{vocabulary.moved_ids:,}"))
    return rows
