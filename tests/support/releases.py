"""Small real releases, made by the library's steps alone. With no Prefect, one takes a fraction of a second."""

import itertools
import tempfile
from functools import partial
from pathlib import Path

from support.dumps import dump_xml, invented_pages
from zhcorpus.corpus.convert import ConvertOptions
from zhcorpus.dump import local
from zhcorpus.dump.sql.table_files import with_local_tables
from zhcorpus.dump.trial import TRIAL, write_trial
from zhcorpus.io.progress import no_progress
from zhcorpus.settings import Settings
from zhcorpus.steps import corpus as steps
from zhcorpus.steps import outputs, wikidata
from zhcorpus.steps.counts import add_up
from zhcorpus.steps.dump_shards import local_tables, shards_of, shards_of_local_dump
from zhcorpus.steps.plan import Plan
from zhcorpus.steps.publish import finish_publishing, publish
from zhcorpus.steps.release_work import ReleaseWork
from zhcorpus.steps.tokenizing import write_tokenizer
from zhcorpus.steps.user_files import checksums_of_user_files
from zhcorpus.wikidata.fetching import Fetch
from zhcorpus.wikidata.service import Wikibase


def make_plan(folder, date="2026-11-01", pages=None, wiki="zhwiki", **options):
    """The plan for a dump of `pages` in `folder`, whose data directory is `folder/data`."""
    dump = folder / f"zhwiki-{date}.xml"
    dump.write_bytes(b"".join(dump_xml(invented_pages(20) if pages is None else pages, wiki)))
    settings = Settings(dump=[dump], data_dir=folder / "data", **options).for_wiki(wiki)
    source = with_local_tables(local.describe([dump], "zhwiki"), settings.local_tables)
    return Plan(settings, source, *checksums_of_user_files(settings))


def carry_out(plan):
    """Do what the flow does. The steps' folders lie in `work/` as a run's do, but have no keys and no records."""
    plan.work.mkdir(parents=True, exist_ok=True)
    work = Path(tempfile.mkdtemp(dir=plan.work))
    (shard,) = shards_of_local_dump(plan.source)
    raw = whole_dump = steps.extract(shard, work / "extract")
    library = steps.library([raw], steps.LibraryOptions(plan.source.wiki, {}), work / "library")
    tables = [steps.table(file, work / file.checksum) for file in local_tables(plan.source)]
    facts = steps.facts([raw], tables, {}, work / "facts") if tables else None
    if plan.settings.max_articles:
        write_trial([shard.range.path], plan.settings.max_articles, work / TRIAL, lambda _: None)
        raw = steps.extract(*shards_of(work / TRIAL, "trial"), work / "extract-trial")
    values = _wikidata_values(plan, raw, library, facts, work) if plan.settings.wikidata else None
    options = ConvertOptions(plan.settings.variant, plan.settings.format, "https://wiki.example/wiki/")
    clean = steps.convert(raw, library, facts, options, work / "convert", values)
    sketched = [steps.sketch(clean, work / "sketch")] if plan.settings.max_similar else []
    chosen = steps.choose([clean], sketched, steps.filters_of(plan.settings), work / "choose")
    selected = [steps.select(clean, chosen, work / "select")]
    tokenizer = None
    if not plan.settings.no_train:
        write = partial(write_tokenizer, plan.settings, outputs.corpus_files(selected), no_progress)
        tokenizer = outputs.SavedTokenizer.build(work / "tokenizer", write)
    release = publish(
        plan, [raw], add_up([raw], library, [clean], chosen, selected, facts), selected, tokenizer, values
    )
    ReleaseWork.of([whole_dump], library, [clean], chosen, values).write(release, plan.work)
    finish_publishing(release, plan.settings, plan.work)
    return release


def _wikidata_values(plan, raw, library, facts, work):
    assert plan.settings.wikidata_api.startswith("http://127.0.0.1:"), "this would go to Wikidata"
    service = Wikibase(plan.settings.wikidata_api, plan.source.wiki, plan.settings.contact, pause=0)
    folders = (work / f"wikidata-{number}" for number in itertools.count())

    def fetch(lookup, keys):
        Fetch(service, plan.kept_answers, lookup, keys).resume(lambda: None)

    return wikidata.in_rounds(
        [raw],
        lambda shards, values: [wikidata.ask(*shards, library, values, plan.settings.format, next(folders))],
        lambda asked: wikidata.gather(asked, facts, plan.kept_answers, fetch, next(folders)),
    )


def make_release(folder, date="2026-11-01", pages=None, **options):
    return carry_out(make_plan(folder, date, pages, **options))


def as_pushed(release):
    """The content of each of its files, by the key that a push gives it."""
    files = (path for path in sorted(release.path.rglob("*")) if path.is_file())
    return {str(path.relative_to(release.path.parents[1])): path.read_bytes() for path in files}
