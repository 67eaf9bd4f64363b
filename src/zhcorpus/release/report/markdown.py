"""The dataset card, and the artifacts of a run in the Prefect UI."""

import re
from itertools import islice
from typing import Any

from zhcorpus.corpus.schema import SPLITS
from zhcorpus.io.parquet import rows
from zhcorpus.release.report import figures
from zhcorpus.release.report.templates import render
from zhcorpus.release.store import Release

_SAMPLES, _SAMPLE_CHARACTERS, _GAPS = 3, 400, 15


def _fenced(text: str) -> str:
    """Wiki text stays text: nothing in a fence is markup, and this fence is longer than any inside."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"


def _table(entries: figures.Rows) -> str:
    return "| | |\n|---|--:|\n" + "".join(f"| {label} | {value} |\n" for label, value in entries)


def card(manifest: dict[str, Any]) -> str:
    splits = [split for split in SPLITS if manifest["counts"][split]] or ["train"]
    return render("card.md", splits=splits, table=_table(figures.count_rows(manifest["counts"])), **manifest)


def artifacts(release: Release) -> dict[str, str]:
    manifest = release.manifest
    articles = islice(rows(release.shards()[0], ["title", "text"]), _SAMPLES)
    gaps = list(manifest["gaps"]["dropped_templates"].items())[:_GAPS]
    listed = "\n".join(f"{gap['uses']:>9,} {gap['characters']:>11,}  {name}" for name, gap in gaps)
    shown = {
        "counts": _table(figures.count_rows(manifest["counts"])),
        "samples": "\n\n".join(_fenced(f"{title}\n\n{text[:_SAMPLE_CHARACTERS]}") for title, text in articles)
        or "None.",
    }
    if gaps:
        shown["counts"] += "\nTemplates dropped from sentences:\n\n" + _fenced(f"     uses  characters  name\n{listed}")
    if manifest["tokenizer"]:
        shown["tokenizer"] = _table(figures.tokenizer_rows(manifest["tokenizer"]))
    if manifest["comparison"]:
        shown["comparison"] = _table(figures.comparison_rows(manifest["comparison"]))
    return shown
