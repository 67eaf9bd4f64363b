"""From a dump to a release."""

from pathlib import Path

from prefect import State, flow, unmapped
from prefect_dask.task_runners import DaskTaskRunner

from zhcorpus.corpus.convert import ConvertOptions
from zhcorpus.dump.local import header_of
from zhcorpus.errors import TryLater
from zhcorpus.flows.parameters import as_flow_parameter, failing_in_one_sentence, run_name
from zhcorpus.flows.wikidata import wikidata_values
from zhcorpus.release.recorded import settings_digest
from zhcorpus.release.store import Release
from zhcorpus.runtime.workers.cluster import dask_workers
from zhcorpus.settings import Settings
from zhcorpus.settings.signatures import expand_settings
from zhcorpus.steps.corpus import LibraryOptions, filters_of
from zhcorpus.steps.counts import add_up
from zhcorpus.steps.outputs import RawShard
from zhcorpus.steps.plan import Plan, releases_of
from zhcorpus.steps.release_work import ReleaseWork
from zhcorpus.steps.user_files import checksums_of_user_files
from zhcorpus.steps.work import explaining_lost_files
from zhcorpus.tasks import corpus as tasks
from zhcorpus.tasks import fetch, schedule
from zhcorpus.tasks.caching import cached
from zhcorpus.tasks.release import check_destination, finish, publish
from zhcorpus.tasks.reporting import note, results
from zhcorpus.wikitext.library.wikis import what_does_not_apply


@flow(
    name="corpus", flow_run_name=run_name, task_runner=DaskTaskRunner(), persist_result=False, validate_parameters=False
)
@failing_in_one_sentence
@expand_settings(Settings, as_flow_parameter)
def corpus(settings: Settings) -> State[str]:
    """Turn a Wikipedia dump into a Parquet corpus and a tokenizer. Returns the path of the release."""
    settings = schedule.for_this_run(settings)
    try:
        return _find_or_make(settings)
    except TryLater as error:
        return schedule.try_tomorrow(settings, error)


def _find_or_make(settings: Settings) -> State[str]:
    carried_checksum, training_inputs = checksums_of_user_files(settings)
    if settings.push:
        check_destination(settings.push)
    if schedule.waits_for_a_month(settings):
        releases = releases_of(settings, settings.wiki)
        with releases.locked(note):
            digest = settings_digest(settings.for_wiki(settings.wiki), carried_checksum)
            made = releases.made_from(settings.date, digest, training_inputs)
            if made:
                made[-1].check()
                return finish(made[-1], settings)
    source = fetch.find_dump(settings)
    plan = Plan(settings.for_wiki(source.wiki), source, carried_checksum, training_inputs)
    notice = what_does_not_apply(plan.source.wiki)
    if notice:
        note(notice)
    with plan.releases.locked(note), explaining_lost_files(plan.work):
        release = plan.finished()
        if release is None or plan.can_mend_work_of(release):
            release = _make(plan, release)
        return finish(release, settings, plan.work)


def _make(plan: Plan, finished: Release | None) -> Release:
    settings, work = plan.settings, plan.work
    with fetch.dump_files(plan) as files, dask_workers(settings, files.size, plan.releases.folder):
        tables = [cached(tasks.table, work).submit(file) for file in files.tables]
        raw = whole_dump = _extract(files, work)
        header = header_of(files.paths[0])
        library_options = LibraryOptions(plan.source.wiki, header.namespaces, settings.rules, plan.reads_only_the_start)
        library = cached(tasks.library, work)(raw, library_options)
        facts = cached(tasks.facts, work)(raw, results("tables", tables), header.namespaces) if tables else None
        if settings.max_articles and settings.is_local:  # Such a trial has the templates of the whole dump.
            raw = _extract(fetch.first_articles(plan, settings.max_articles), work)
        values = wikidata_values(plan, raw, library, facts) if settings.wikidata else None
        options = ConvertOptions(settings.variant, settings.format, header.article_url)
        for_all_shards = map(unmapped, (library, facts, values, options))
        clean = results("convert", cached(tasks.convert, work).map(raw, *for_all_shards))
        sketched = results("sketch", cached(tasks.sketch, work).map(clean)) if settings.max_similar else []
        chosen = cached(tasks.choose, work)(clean, sketched, filters_of(settings))
        selected = results("select", cached(tasks.select, work).map(clean, unmapped(chosen)))
    totals = add_up(raw, library, clean, chosen, selected, facts)
    tokenizer = None if settings.no_train else cached(tasks.tokenizer, work)(selected, plan.tokenizer_order)
    release = finished or publish(plan, raw, totals, selected, tokenizer, values)
    ReleaseWork.of(whole_dump, library, clean, chosen, values).write(release, work)
    return release


def _extract(files: fetch.DumpFiles, work: Path) -> list[RawShard]:
    """Extract each file as soon as it has arrived. Return the shards in the order of the dump."""
    by_file = {index: cached(tasks.extract, work).map(files.shards(index)) for index in files.arrivals}
    return results("extract", [future for index in sorted(by_file) for future in by_file[index]])
