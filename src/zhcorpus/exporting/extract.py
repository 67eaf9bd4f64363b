"""`zhcorpus extract`: from a local dump to one file, by the steps of a run and the writers of `export`."""

import tempfile
from collections import Counter
from pathlib import Path

from zhcorpus.dump.local import describe
from zhcorpus.dump.sql.table_files import with_local_tables
from zhcorpus.errors import ZhcorpusError
from zhcorpus.exporting.export import export, plan_export
from zhcorpus.exporting.sources import ChosenCorpus
from zhcorpus.io.outputs import is_stream
from zhcorpus.io.processes import core_count, worker_pool
from zhcorpus.io.progress import Progress
from zhcorpus.release.report.warnings import page_warnings
from zhcorpus.script.user_rules import read_user_rules
from zhcorpus.settings import ExportSettings, Settings
from zhcorpus.steps.dump_shards import shards_of_local_dump
from zhcorpus.steps.without_prefect import make_corpus


def extract(
    settings: Settings, out: Path, options: ExportSettings, progress: Progress
) -> tuple[Counter[str], list[str]]:
    """Write the corpus of `settings.dump` to `out`. Return what `export` has written, and warnings about the dump.

    The steps' files lie in a hidden folder beside `out`, because the system's temporary folder may be in memory.
    """
    plan = plan_export(out, options)
    inputs = (*settings.dump, *settings.table, *settings.rules)
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise ZhcorpusError(f"{out} is one of the inputs: give --out another name.")
    read_user_rules(settings.rules)  # A fault in them is told before the work.
    source = with_local_tables(describe(settings.dump, settings.wiki), settings.local_tables)
    settings = settings.for_wiki(source.wiki)
    beside = None if is_stream(out) else out.resolve().parent
    if beside:
        beside.mkdir(parents=True, exist_ok=True)
    workers = settings.workers or core_count()
    if not (options.words or options.max_tokens):  # These two share out less than a shard.
        workers = min(workers, len(shards_of_local_dump(source)))
    with tempfile.TemporaryDirectory(prefix=".zhcorpus-", dir=beside) as work, worker_pool(workers) as pool:
        made = make_corpus(source, settings, plan.has_all_columns, Path(work), pool, progress)
        corpus = ChosenCorpus(settings.dump[0], made.clean, made.chosen, source.wiki, settings.variant)
        return export(corpus, plan, progress, workers, pool), page_warnings(made.articles, made.gaps)
