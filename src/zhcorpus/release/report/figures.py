"""A manifest's figures as rows of label and value, for every place that shows them."""

from typing import Any

from zhcorpus.io.sizes import format_size
from zhcorpus.release.counts import REASONS

Rows = list[tuple[str, str]]
NEW_IDS = "A newly trained tokenizer has other ids. A model must keep the one that it was trained with (--tokenizer)."


def funnel(counts: dict[str, Any]) -> list[tuple[str, int]]:
    drops = [(f"− {label}", counts["dropped"][reason]) for reason, label in REASONS.items()]
    return [("Pages read", counts["pages"]), *drops, ("Articles written", counts["articles"])]


def count_rows(counts: dict[str, Any]) -> Rows:
    splits = [("Train", counts["train"]), ("Validation", counts["validation"]), ("Characters", counts["characters"])]
    return [
        *((label, f"{count:,}") for label, count in funnel(counts) + splits),
        ("Text", format_size(counts["text_bytes"])),
    ]


def tokenizer_rows(summary: dict[str, Any]) -> Rows:
    figures = summary["figures"]
    origin = f"on {summary['train_share']:.1%} of the text" if "train_share" in summary else "no: carried unchanged"
    return [
        ("Entries", f"{figures['entries']:,}"),
        ("Trained", origin),
        ("Measured on", f"{figures['documents']:,} {summary['measured_on']} articles"),
        ("Characters a token", f"{figures['characters_per_token']:.3f}"),
        ("Exact round trips", f"{figures['round_trips']:,} of {figures['documents']:,}"),
        ("Byte tokens", f"{figures['byte_tokens'] / max(figures['tokens'], 1):.2%}"),
        ("Unknown tokens", f"{figures['unknown_tokens']:,}"),
        ("Entries in use", f"{figures['entries_used']:,}"),
    ]


def comparison_rows(comparison: dict[str, Any]) -> Rows:
    change = comparison["text_bytes_change"]
    rows = [
        ("Previous release", comparison["previous"]),
        *((f"Articles {what}", f"{comparison[what]:,}") for what in ("added", "changed", "removed")),
        ("Text", ("−" if change < 0 else "+") + format_size(abs(change))),
    ]
    if vocabulary := comparison["vocabulary"]:
        rows.append(("New tokens", f"{vocabulary['new_tokens']:,} of {vocabulary['entries']:,}"))
        rows.append(("Tokens with another id", f"{vocabulary['moved_ids']:,}"))
    return rows
