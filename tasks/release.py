"""The tasks that end a run: the tokenizer, the release, and what the UI shows of it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from prefect.artifacts import create_markdown_artifact

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.progress import Progress
from zhcorpus.release import publish as publishing
from zhcorpus.release.cache import StepOutput
from zhcorpus.release.counts import Totals
from zhcorpus.release.plan import Plan
from zhcorpus.release.report import markdown
from zhcorpus.release.store import Release, Releases
from zhcorpus.release.tokenizing import tokenizer_key, write_tokenizer
from zhcorpus.settings import Settings
from zhcorpus.tasks.steps import cached, run, step


@step(task_run_name="tokenizer {plan.label}")
def tokenize(plan: Plan, folder: Path, selected: Sequence[StepOutput], progress: Progress) -> Any:
    return cached(folder, partial(write_tokenizer, plan.settings, selected, progress))


def make_tokenizer(plan: Plan, selected: Sequence[StepOutput], progress: Progress) -> StepOutput | None:
    if plan.settings.no_train:
        return None
    folder = plan.folder("tokenizer", "train", tokenizer_key(plan, selected))
    return run(tokenize, plan=plan, folder=folder, selected=selected, progress=progress)


@step(task_run_name="publish {plan.label}")
def publish(
    plan: Plan, raw: Sequence[StepOutput], totals: Totals, selected: Sequence[StepOutput], tokenizer: StepOutput | None
) -> Release:
    return publishing.publish(plan, raw, totals, selected, tokenizer)


def announce(release: Release, settings: Settings, work: Path | None = None) -> str:
    """Move `latest` if it may move, show the release in the UI, and fail if the release was kept aside."""
    releases = Releases(release.path.parent)
    publishing.finish_publishing(release, settings, work)
    for name, text in markdown.artifacts(release).items():
        key = f"{releases.folder.name}-{name}".lower().replace("_", "-")
        create_markdown_artifact(text, key=key, description=f"{name.capitalize()} of {release.path.name}")
    comparison = release.manifest.comparison
    if comparison and comparison.shrank and releases.latest() != release:
        raise ZhcorpusError(
            f"Since {comparison.previous}, {comparison.shrank}, so {release.path} is kept aside. "
            f"If that is right, accept it: {releases.promote_command(release)}"
        )
    return str(release.path)
