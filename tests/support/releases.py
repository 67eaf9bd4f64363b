"""Small real releases, made by the library's steps alone. With no Prefect, one takes a fraction of a second."""

from functools import partial

from support.dumps import dump_xml, invented_pages
from zhcorpus.corpus.choose import CHOSEN, choose_articles
from zhcorpus.corpus.convert import CLEAN, convert_shard
from zhcorpus.corpus.index import LIBRARY, extract_and_index, make_library
from zhcorpus.corpus.select import select_shard
from zhcorpus.dump import local
from zhcorpus.dump.read import ranges
from zhcorpus.dump.read.extract import ARTICLES
from zhcorpus.io.progress import no_progress
from zhcorpus.settings import Settings
from zhcorpus.steps import outputs
from zhcorpus.steps.counts import add_up
from zhcorpus.steps.plan import Plan
from zhcorpus.steps.publish import finish_publishing, publish
from zhcorpus.steps.tokenizing import write_tokenizer
from zhcorpus.steps.user_files import checksums_of_user_files


def make_plan(folder, date="2026-11-01", pages=None, wiki="zhwiki", **options):
    """The plan for a dump of `pages` in `folder`, whose data directory is `folder/data`."""
    dump = folder / f"zhwiki-{date}.xml"
    dump.write_bytes(b"".join(dump_xml(invented_pages(20) if pages is None else pages, wiki)))
    settings = Settings(dump=[dump], data_dir=folder / "data", **options).for_wiki(wiki)
    return Plan(settings, local.describe([dump], "zhwiki"), *checksums_of_user_files(settings))


def carry_out(plan):
    def step(record, write):
        return record.build(plan.work / record.__name__ / plan.name_digest(None), write)

    (part,) = ranges.split(plan.settings.dump[0])
    raw = step(outputs.RawShard, partial(extract_and_index, part))
    library = step(outputs.JoinedLibrary, partial(make_library, [raw.folder], plan.source.wiki, {}, [], False))
    inputs = (raw.folder / ARTICLES, library.folder / LIBRARY, plan.settings.variant, plan.settings.format)
    clean = step(outputs.CleanShard, partial(convert_shard, *inputs, "https://wiki.example/wiki/"))
    chosen = step(outputs.ChosenArticles, partial(choose_articles, [clean.folder / CLEAN], [], plan.filters))
    selected = [step(outputs.SelectedShard, partial(select_shard, clean.folder / CLEAN, chosen.folder / CHOSEN))]
    tokenizer = None
    if not plan.settings.no_train:
        write = partial(write_tokenizer, plan.settings, outputs.corpus_files(selected), no_progress)
        tokenizer = step(outputs.SavedTokenizer, write)
    release = publish(plan, [raw], add_up([raw], library, [clean], chosen, selected), selected, tokenizer)
    finish_publishing(release, plan.settings, plan.work)
    return release


def make_release(folder, date="2026-11-01", pages=None, **options):
    return carry_out(make_plan(folder, date, pages, **options))


def as_pushed(release):
    """The content of each of its files, by the key that a push gives it."""
    files = (path for path in sorted(release.path.rglob("*")) if path.is_file())
    return {str(path.relative_to(release.path.parents[1])): path.read_bytes() for path in files}
