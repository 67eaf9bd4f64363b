"""The lines that end a run or a training."""

from pathlib import Path

from zhcorpus.io.sizes import format_size
from zhcorpus.release.manifest import Manifest
from zhcorpus.release.store import Release, Releases

_NEW_IDS = (
    "A tokenizer that is trained on other text has other ids. "
    "A model must keep the one that it was trained with (--tokenizer)."
)
_FAILED_PAGES_SHOWN = 10


def training_notes(entries: int, entries_wanted: int, train_share: float, input_bytes: int) -> list[str]:
    notes = []
    if entries < entries_wanted:
        notes.append(f"The text is too small for {entries_wanted:,} entries, so the vocabulary is smaller.")
    if train_share < 1:
        used = f"{train_share:.1%} of the text, about {format_size(train_share * input_bytes)}"
        notes.append(f"Trained on a sample: {used}. --train-share {train_share} repeats this on any machine.")
    return notes


def tokenizer_line(folder: Path) -> str:
    return f"  tokenizer = transformers.AutoTokenizer.from_pretrained({str(folder)!r})"


def release_summary(release: Release, seconds: float) -> list[str]:
    lines = [
        "",
        f"Release    {release.path}{_trial_mark(release.manifest)}",
        *_figures(release.manifest),
        f"Report     {release.path / 'report.html'}",
        f"Time       {seconds:.0f} s",
        "",
    ]
    notes = _notes(release)
    if notes:
        lines += [*notes, ""]
    lines.append(f"  corpus = datasets.load_dataset({str(release.path / 'corpus')!r})")
    if release.manifest.tokenizer:
        lines.append(tokenizer_line(release.path / "tokenizer"))
    return lines


def _trial_mark(manifest: Manifest) -> str:
    if not manifest.trial:
        return ""
    return " (a trial)" if manifest.source.verified else " (an unverified trial)"


def _figures(manifest: Manifest) -> list[str]:
    counts, tokenizer, changes = manifest.counts, manifest.tokenizer, manifest.comparison
    on_disk = sum(file.size for name, file in manifest.files.items() if name.endswith(".parquet"))
    dropped = ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in counts.dropped.items() if count)
    lines = [
        f"Read       {counts.pages:,} pages, {counts.articles_read:,} of them articles",
        f"Dropped    {dropped or 'nothing'}",
        f"Articles   {counts.articles:,}: {counts.train:,} train, {counts.validation:,} validation",
        f"Text       {format_size(counts.text_bytes)}, {format_size(on_disk)} as Parquet",
    ]
    if tokenizer:
        compression = tokenizer.figures.characters_per_token
        lines.append(f"Tokenizer  {tokenizer.entries:,} entries, {compression:.2f} characters a token")
    if changes:
        articles = f"{changes.added:,} added, {changes.changed:,} changed, {changes.removed:,} removed"
        lines.append(f"Changes    {articles} since {changes.previous}")
    return lines


def _notes(release: Release) -> list[str]:
    manifest, releases = release.manifest, Releases(release.path.parent)
    failed = manifest.gaps.failed_pages[:_FAILED_PAGES_SHOWN]
    notes = [f"Skipped page {page.id}, {page.title}: {page.error}" for page in failed]
    if not manifest.counts.articles:
        notes.append("The corpus is empty: no page of this dump is an article with prose.")
    tokenizer = manifest.tokenizer
    if tokenizer and not tokenizer.carried_from:
        notes += training_notes(
            tokenizer.entries, tokenizer.entries_wanted or 0, tokenizer.train_share or 1, tokenizer.input_bytes or 0
        )
        if len(releases.all()) > 1:
            notes.append(_NEW_IDS)
    if releases.latest() != release:
        notes.append(f"The link to the current release was not moved. To move it: {releases.promote_command(release)}")
    return notes
