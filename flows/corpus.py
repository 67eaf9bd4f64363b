"""From a dump to a release."""

from typing import Any

from prefect import flow

from zhcorpus.errors import TryLater
from zhcorpus.flows.parameters import as_flow_parameter, failing_in_one_sentence, run_name
from zhcorpus.release.series import series_of
from zhcorpus.release.store import Release
from zhcorpus.runtime.compiling import compiling_ahead
from zhcorpus.runtime.runners.shard_runner import ShardRunner
from zhcorpus.settings import Settings
from zhcorpus.settings.signatures import expand_settings
from zhcorpus.steps.counts import add_up
from zhcorpus.steps.plan import Plan, releases_of
from zhcorpus.steps.user_files import checksums_of_user_files
from zhcorpus.tasks import fetch, schedule
from zhcorpus.tasks.release import check_destination, finish, make_tokenizer, publish
from zhcorpus.tasks.reporting import RunProgress, note
from zhcorpus.tasks.shards import Shards
from zhcorpus.wikitext.library.wikis import what_does_not_apply

_MODULE = "zhcorpus.flows.corpus"  # `__name__` is something else when a deployment loads this file by its path.


@flow(name="corpus", flow_run_name=run_name, persist_result=False, validate_parameters=False)
@failing_in_one_sentence
@expand_settings(Settings, as_flow_parameter)
def corpus(settings: Settings) -> Any:
    """Turn a Wikipedia dump into a Parquet corpus and a tokenizer. Returns the path of the release."""
    settings = schedule.for_this_run(settings)
    try:
        return _find_or_make(settings)
    except TryLater as error:
        return schedule.try_tomorrow(settings, error)


def _find_or_make(settings: Settings) -> Any:
    carried_checksum, training_inputs = checksums_of_user_files(settings)
    if settings.push:
        check_destination(settings.push)
    if schedule.waits_for_a_month(settings):
        releases = releases_of(settings, settings.wiki)
        with releases.locked(note):
            series = series_of(settings.for_wiki(settings.wiki), carried_checksum)
            made = releases.made_from(settings.date, series, training_inputs)
            if made:
                made[-1].check()
                return finish(made[-1], settings)
    source = fetch.find_dump(settings)
    plan = Plan(settings.for_wiki(source.wiki), source, carried_checksum, training_inputs)
    notice = what_does_not_apply(plan.source.wiki)
    if notice:
        note(notice)
    with plan.releases.locked(note), plan.watching_work():
        release = plan.finished()
        if release is None or plan.has_work_files():
            with compiling_ahead(settings.trains):
                release = _steps(plan, release)
        return finish(release, settings, plan.work)


def _steps(plan: Plan, finished: Release | None) -> Release:
    settings, progress = plan.settings, RunProgress()
    with (
        ShardRunner(settings.workers, settings.dask, plan.releases.folder, _MODULE, note) as runner,
        fetch.dump_files(plan, progress) as files,
    ):
        runner.prepare_for(files.size)
        shards = Shards(plan, files, runner, progress)
        raw = shards.extract()
        library = shards.library(shards.index(raw))
        clean = shards.convert(raw, library)
        chosen = shards.choose(clean)
        selected = shards.select(clean, chosen)
    totals = add_up(raw, library, clean, chosen, selected)
    tokenizer = make_tokenizer(plan, selected, progress)
    return finished or publish(plan, raw, totals, selected, tokenizer)
