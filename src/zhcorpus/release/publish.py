"""The publish step: work files become a release, which appears whole or not at all."""

import contextlib
import re
import shutil
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa

from zhcorpus import __version__
from zhcorpus.corpus.schema import SCHEMA
from zhcorpus.io.files import checksum, is_intact, replacing_folder, write_json, write_text
from zhcorpus.io.parquet import open_writer, row_groups
from zhcorpus.release.cache import StepOutput, code_version
from zhcorpus.release.comparison import compare
from zhcorpus.release.plan import Plan, clear_older_work, recorded_settings
from zhcorpus.release.store import FORMAT_VERSION, MANIFEST, Release, Releases
from zhcorpus.settings import Settings

_LIBRARIES = ("mwxml", "opencc-python-reimplemented", "pyarrow", "tokenizers")
_PENDING = ".publishing"  # names a release until `latest` has had its chance to move


def publish(
    plan: Plan,
    date: str,
    totals: dict[str, Any],
    selected: Sequence[StepOutput],
    tokenizer: StepOutput | None,
    describe: Callable[[Path, dict[str, Any]], None],
) -> Release:
    """`describe` adds the card and the report to a release's folder, given its manifest."""
    releases = plan.releases
    release = Release(releases.folder / f"{date}-{plan.digest}")
    previous = None if plan.settings.is_trial else releases.previous(plan.settings_digest, date)
    write_text(releases.folder / _PENDING, release.path.name)
    with replacing_folder(release.path) as folder:
        _write_corpus(folder / "corpus", selected, _shared_shards(releases.all()))
        if tokenizer:
            (folder / "tokenizer").mkdir()
            for name in tokenizer.checksums:
                shutil.copyfile(tokenizer.folder / name, folder / "tokenizer" / name)
        manifest = _manifest(plan, release, tokenizer) | totals
        manifest["comparison"] = compare(Release(folder), totals["counts"], previous) if previous else None
        describe(folder, manifest)
        manifest["files"] = {
            path.relative_to(folder).as_posix(): {"sha256": checksum(path), "size": path.stat().st_size}
            for path in sorted(folder.rglob("*"))
            if path.is_file()
        }
        write_json(folder / MANIFEST, manifest)
    return release


def finish_publishing(release: Release, settings: Settings, work: Path | None) -> None:
    """What follows a release's appearance. A run that was killed in between is completed by the next."""
    releases = Releases(release.path.parent)
    pending = releases.folder / _PENDING
    is_new = pending.exists() and pending.read_text(encoding="utf-8") == release.path.name
    if is_new or releases.latest() is None:
        releases.advance(release)
    if is_new:
        if work and not (settings.is_trial or release.shrank):
            clear_older_work(work, release.date, settings)
        pending.unlink()


def _manifest(plan: Plan, release: Release, tokenizer: StepOutput | None) -> dict[str, Any]:
    source, settings = plan.source, recorded_settings(plan.settings)
    if tokenizer and plan.settings.trains:
        settings["train_share"] = tokenizer.summary["train_share"]
    files = [{"name": file.name, file.algorithm: file.checksum, "size": file.size} for file in source.files]
    read_in_part = plan.settings.max_articles is not None and source.layout != "local"
    return {
        "format_version": FORMAT_VERSION,
        "name": release.path.name,
        "wiki": source.wiki,
        "date": release.date,
        "trial": plan.settings.is_trial,
        "source": {
            "layout": source.layout,
            "site": None if source.layout == "local" else re.sub("//[^/]*@", "//", plan.settings.mirror),
            "verified": all(file.verified for file in source.files) and not read_in_part,
            "files": files,
        },
        "settings": settings,
        "settings_digest": plan.settings_digest,
        "training_inputs": plan.training_inputs,
        "versions": {"zhcorpus": __version__, "code": code_version(), **{name: version(name) for name in _LIBRARIES}},
        "tokenizer": tokenizer.summary if tokenizer else None,
    }


def _shared_shards(releases: Sequence[Release]) -> dict[str, Path]:
    return {
        file["sha256"]: release.path / name
        for release in releases
        for name, file in release.manifest.get("files", {}).items()
    }


def _write_corpus(folder: Path, selected: Sequence[StepOutput], shared: dict[str, Path]) -> None:
    """A shard is linked to its twin in another release, never to `work/`, where damage to one would reach both."""
    folder.mkdir()
    train = [output for output in selected if output.summary["sizes"].get("train")] or selected[:1]
    for number, output in enumerate(train):
        shard = folder / f"train-{number:05}-of-{len(train):05}.parquet"
        if not _link(shard, output.checksums["train.parquet"], shared):
            shutil.copyfile(output.folder / "train.parquet", shard)
    if validation := [group for output in selected for group in row_groups(output.folder / "validation.parquet")]:
        shard, scratch = folder / "validation-00000-of-00001.parquet", folder / "validation"
        with open_writer(scratch, SCHEMA) as writer:
            writer.write_table(pa.concat_tables(validation).combine_chunks(), row_group_size=2000)
        if _link(shard, checksum(scratch), shared):
            scratch.unlink()
        else:
            scratch.rename(shard)


def _link(path: Path, sha256: str, shared: dict[str, Path]) -> bool:
    if sha256 in shared and is_intact(shared[sha256], sha256):
        with contextlib.suppress(OSError):  # some file systems have no hard links
            path.hardlink_to(shared[sha256])
    return path.exists()
