"""The summary that ends a run. The terminal, the run's state, its log and an artifact all show it."""

from dataclasses import dataclass
from pathlib import Path

from zhcorpus.io.printable import printable
from zhcorpus.io.sizes import format_size
from zhcorpus.release.links import LATEST
from zhcorpus.release.manifest import Manifest
from zhcorpus.release.report.warnings import warnings_of
from zhcorpus.release.store import Release, Releases

_NEW_IDS = (
    "A tokenizer that is trained on other text has other ids. "
    "A model must keep the one that it was trained with (--tokenizer)."
)


@dataclass(frozen=True)
class Summary:
    facts: list[tuple[str, str]]
    warnings: list[str]
    advice: list[str]
    code: list[str]  # the lines of Python that load the release

    def as_text(self) -> str:
        """The warnings come first, because the UI shows only the start of a long message."""
        blocks = [
            [f"Warning: {warning}" for warning in self.warnings],
            [f"{label:<11}{value}" for label, value in self.facts],
            self.advice,
            [f"  {line}" for line in self.code],
        ]
        return printable("\n\n".join("\n".join(block) for block in blocks if block))


def summary_of(release: Release, pushed_to: str | None = None) -> Summary:
    manifest, releases = release.manifest, Releases(release.path.parent)
    facts = [
        ("Release", f"{release.path}{_trial_mark(manifest)}"),
        *_figures(manifest),
        ("Report", str(release.path / "report.html")),
        ("Links", ", ".join(releases.links_to(release)) or "none"),
    ]
    if pushed_to:
        facts.append(("Pushed", pushed_to))
    code = [_corpus_line(release)]
    advice = []
    if manifest.tokenizer:
        code.append(tokenizer_line(release.path / "tokenizer"))
        if not manifest.tokenizer.carried_from and len(releases.all()) > 1:
            advice.append(_NEW_IDS)
    return Summary(facts, warnings_of(manifest) + _link_warnings(release, releases), advice, code)


def tokenizer_line(folder: Path) -> str:
    return f"tokenizer = transformers.AutoTokenizer.from_pretrained({str(folder)!r})"


def _corpus_line(release: Release) -> str:
    """`datasets` cannot tell the first releases from each other, because their cards have no description."""
    folder = release.path / "corpus"
    if "\n  description: " in (folder / "README.md").read_text(encoding="utf-8"):
        return f"corpus = datasets.load_dataset({str(folder)!r})"
    return f"corpus = datasets.load_dataset('parquet', data_dir={str(folder)!r})"


def _trial_mark(manifest: Manifest) -> str:
    if not manifest.trial:
        return ""
    return " (a trial)" if manifest.source.verified else " (an unverified trial)"


def _figures(manifest: Manifest) -> list[tuple[str, str]]:
    counts, tokenizer, changes = manifest.counts, manifest.tokenizer, manifest.comparison
    on_disk = sum(file.size for name, file in manifest.files.items() if name.endswith(".parquet"))
    dropped = ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in counts.dropped.items() if count)
    facts = [
        ("Read", f"{counts.pages:,} pages, {counts.articles_read:,} of them articles"),
        ("Dropped", dropped or "nothing"),
        ("Articles", f"{counts.articles:,}: {counts.train:,} train, {counts.validation:,} validation"),
        ("Text", f"{format_size(counts.text_bytes)}, {format_size(on_disk)} as Parquet"),
    ]
    if tokenizer:
        compression = tokenizer.figures.characters_per_token
        facts.append(("Tokenizer", f"{tokenizer.entries:,} entries, {compression:.2f} characters a token"))
    if changes:
        articles = f"{changes.added:,} added, {changes.changed:,} changed, {changes.removed:,} removed"
        facts.append(("Changes", f"{articles} since {changes.previous}"))
    return facts


def _link_warnings(release: Release, releases: Releases) -> list[str]:
    warnings = []
    if releases.latest() != release:
        warning = releases.why_latest_stays(release.manifest) or f"`{LATEST}` was not moved to this release."
        if releases.latest(release.own_link) != release or not releases.latest_is_of_another_kind(release):
            warning += f" To make this the current one: {releases.promote_command(release)}"
        warnings.append(warning)
    if (releases.folder / LATEST).is_file():
        warnings.append(f"This disk has no symbolic links, so `{LATEST}` is a text file with the name of its release.")
    return warnings
