"""The dataset card, and the artifacts of a run in the Prefect UI."""

from itertools import islice

from zhcorpus.io.parquet import rows
from zhcorpus.release.manifest import Gaps, Manifest
from zhcorpus.release.report import figures
from zhcorpus.release.report.templates import render
from zhcorpus.release.store import Release
from zhcorpus.wikitext.library.wikis import language_of, what_does_not_apply
from zhcorpus.wikitext.write.inline import backticks_for

_SAMPLES, _SAMPLE_CHARACTERS, _GAPS = 3, 400, 15


def _fenced(text: str) -> str:
    """Put wiki text in a code fence, so that it is not read as Markdown. No run of backticks in it closes the fence."""
    fence = backticks_for(text, 3)
    return f"{fence}text\n{text}\n{fence}"


def _table(entries: figures.Rows) -> str:
    return "| | |\n|---|--:|\n" + "".join(f"| {label} | {value} |\n" for label, value in entries)


def card(manifest: Manifest) -> str:
    counts = manifest.counts
    sizes = {"train": counts.train, "validation": counts.validation}
    splits = [split for split, articles in sizes.items() if articles] or ["train"]
    return render(
        "card.md",
        splits=splits,
        table=_table(figures.count_rows(counts)),
        language=language_of(manifest.wiki),
        notice=what_does_not_apply(manifest.wiki),
        **dict(manifest),
    )


def artifacts(release: Release) -> dict[str, str]:
    """The Markdown of each artifact, by its name."""
    manifest = release.manifest
    shown = {"counts": _table(figures.count_rows(manifest.counts)), "samples": _samples(release)}
    losses = [(label, f"{loss.characters:,}") for label, loss in figures.losses(manifest.gaps)]
    if losses:
        shown["counts"] += "\nCharacters dropped from articles:\n\n" + _table(losses)
    if manifest.gaps.dropped_templates:
        shown["counts"] += "\nTemplates dropped from sentences:\n\n" + _dropped_templates(manifest.gaps)
    if manifest.tokenizer:
        shown["tokenizer"] = _table(figures.tokenizer_rows(manifest.tokenizer))
    if manifest.comparison:
        shown["comparison"] = _table(figures.comparison_rows(manifest.comparison))
    return shown


def _samples(release: Release) -> str:
    articles = islice(rows(release.shards()[0], ["title", "text"]), _SAMPLES)
    samples = [_fenced(f"{title}\n\n{text[:_SAMPLE_CHARACTERS]}") for title, text in articles]
    return "\n\n".join(samples) or "None."


def _dropped_templates(gaps: Gaps) -> str:
    lines = ["     uses  characters  name"]
    for name, loss in islice(gaps.dropped_templates.items(), _GAPS):
        lines.append(f"{loss.uses:>9,} {loss.characters:>11,}  {name}")
    return _fenced("\n".join(lines))
