"""The lines that end a run or a training."""

from pathlib import Path
from typing import Any

from zhcorpus.io.sizes import format_size
from zhcorpus.release.report.figures import NEW_IDS
from zhcorpus.release.store import Release, Releases


def training_notes(summary: dict[str, Any]) -> list[str]:
    notes = []
    if summary["entries"] < summary.get("entries_wanted", 0):
        notes.append(f"The text is too small for {summary['entries_wanted']:,} entries, so the vocabulary is smaller.")
    if (share := summary.get("train_share", 1)) < 1:
        used = f"{share:.1%} of the text, about {format_size(share * summary['input_bytes'])}"
        notes.append(f"Trained on a sample: {used}. --train-share {share} repeats this on any machine.")
    return notes


def tokenizer_line(folder: Path) -> str:
    return f"  tokenizer = transformers.AutoTokenizer.from_pretrained({str(folder)!r})"


def release_summary(release: Release, seconds: float) -> list[str]:
    manifest, releases = release.manifest, Releases(release.path.parent)
    counts, tokenizer, changes = manifest["counts"], manifest["tokenizer"], manifest["comparison"]
    on_disk = sum(file["size"] for name, file in manifest["files"].items() if name.endswith(".parquet"))
    dropped = ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in counts["dropped"].items() if count)
    trial = (
        "" if not manifest["trial"] else " (a trial)" if manifest["source"]["verified"] else " (an unverified trial)"
    )
    lines = [
        "",
        f"Release    {release.path}{trial}",
        f"Read       {counts['pages']:,} pages, {counts['articles_read']:,} of them articles",
        f"Dropped    {dropped or 'nothing'}",
        f"Articles   {counts['articles']:,}: {counts['train']:,} train, {counts['validation']:,} validation",
        f"Text       {format_size(counts['text_bytes'])}, {format_size(on_disk)} as Parquet",
    ]
    if tokenizer:
        compression = tokenizer["figures"]["characters_per_token"]
        lines.append(f"Tokenizer  {tokenizer['entries']:,} entries, {compression:.2f} characters a token")
    if changes:
        articles = ", ".join(f"{changes[what]:,} {what}" for what in ("added", "changed", "removed"))
        lines.append(f"Changes    {articles} since {changes['previous']}")
    lines += [f"Report     {release.path / 'report.html'}", f"Time       {seconds:.0f} s", ""]
    notes = [
        f"Skipped page {page['id']}, {page['title']}: {page['error']}" for page in manifest["gaps"]["failed_pages"][:10]
    ]
    notes += [] if counts["articles"] else ["The corpus is empty: no page of this dump is an article with prose."]
    notes += training_notes(tokenizer) if tokenizer else []
    if tokenizer and "carried_from" not in tokenizer and len(releases.all()) > 1:
        notes.append(NEW_IDS)
    if releases.latest() != release:
        notes.append(f"The link to the current release was not moved. To move it: {releases.promote_command(release)}")
    lines += [*notes, ""] if notes else []
    lines.append(f"  corpus = datasets.load_dataset({str(release.path / 'corpus')!r})")
    return [*lines, tokenizer_line(release.path / "tokenizer")] if tokenizer else lines
