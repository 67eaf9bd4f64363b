"""A corpus, or its pieces or changes, as one file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from zhcorpus.errors import ZhcorpusError
from zhcorpus.exporting.bounds import Bound, load_bound
from zhcorpus.exporting.changes import CHANGE, changes, check_comparable
from zhcorpus.exporting.formats import TextFormat, write_parquet_batches, write_parquet_records
from zhcorpus.exporting.pieces import Cutter
from zhcorpus.exporting.records import Record, Records, open_records, records_of
from zhcorpus.exporting.sources import Corpus, open_corpus
from zhcorpus.exporting.words import with_words_parted
from zhcorpus.inputs.doc_files import DOC_COLUMNS
from zhcorpus.io import texts
from zhcorpus.io.outputs import check_output_file, format_for, output_file, text_stream
from zhcorpus.io.processes import core_count, map_lazily, worker_pool
from zhcorpus.io.progress import Progress, no_progress
from zhcorpus.settings import ExportSettings

_COLUMNS_OF_PLAIN_FORMATS = {"text": ("text",), "doc": DOC_COLUMNS}
_WRITTEN = "written"


@dataclass(frozen=True)
class Export:
    """What is to be written, and where. `plan_export` has checked it."""

    out: Path
    options: ExportSettings
    kind: texts.Format
    bound: Bound  # of a piece

    @property
    def has_all_columns(self) -> bool:
        """Whether each record is a whole row of the corpus, and not a piece or the text alone."""
        return not (self.options.makes_pieces or self.kind in _COLUMNS_OF_PLAIN_FORMATS)

    @property
    def text_format(self) -> TextFormat:
        return TextFormat(self.kind, self.options.makes_pieces, self.options.separator)


def plan_export(out: Path, options: ExportSettings) -> Export:
    """Settle the format and the bound of a piece. Refuse what can be refused before any article is read."""
    kind = format_for(out, options.to, default="jsonl" if options.since else "text")
    if options.since and kind in _COLUMNS_OF_PLAIN_FORMATS:
        raise ZhcorpusError(
            f"{out} has no place for the ids and changes that --since gives: name it .jsonl or .parquet."
        )
    if options.separator is not None and kind != "text":
        raise ZhcorpusError(f"--separator is for plain text, and {out} is not.")
    check_output_file(out)
    if options.since:
        _refuse_to_damage(open_corpus(options.since).path, out)
    return Export(out, options, kind, load_bound(options, on_one_line=kind in _COLUMNS_OF_PLAIN_FORMATS))


def export(
    corpus: Corpus,
    plan: Export,
    progress: Progress = no_progress,
    workers: int | None = None,
    pool: Executor | None = None,
) -> Counter[str]:
    """Write the records. Return how many: by their kind of change, or else all under "written".

    Without a `pool` of that many `workers`, it starts one if that pays.
    """
    options, workers = plan.options, workers or core_count()
    _refuse_to_damage(corpus.path, plan.out)
    new = open_records(corpus, options, plan.bound, workers)
    if plan.kind not in _COLUMNS_OF_PLAIN_FORMATS or options.unit == "section" or options.with_headings:
        new.require_sections()  # Otherwise the headings are not written, and decide no cut.
    columns = None if new.cutter else _COLUMNS_OF_PLAIN_FORMATS.get(plan.kind)
    is_copy = plan.kind in ("text", "parquet") and not (new.cutter or options.since or options.words)
    is_by_batch = plan.kind != "parquet" and not (is_copy or options.since or options.words or options.max_tokens)

    counts: Counter[str] = Counter()
    if options.since:
        records, schema = _changes_since(options.since, new, plan, workers), new.schema.append(CHANGE)
    else:
        records, schema = new.of(new.articles(columns, progress)), new.schema
    with output_file(plan.out) as file, ExitStack() as stack:
        if options.words or (is_by_batch and min(workers, corpus.shard_count) > 1):
            pool = pool or stack.enter_context(worker_pool(workers))
        if is_copy:
            _copy_articles(_counted_rows(new.batches(columns, progress), counts), file, plan, schema)
        elif pool and is_by_batch:
            job = partial(_bytes_of_batch, new.cutter, plan.text_format)
            blocks = map_lazily(pool, job, new.batches(columns, progress), workers)
            _write_text(_counted_blocks(blocks, counts), file, plan)
        else:
            if pool and options.words:
                records = with_words_parted(records, pool, workers)
            _write_records(_counted(records, counts), file, plan, schema)
    return counts


def _changes_since(release: Path, new: Records, plan: Export, workers: int) -> Iterator[Record]:
    old = open_records(open_corpus(release), plan.options, plan.bound, workers)
    check_comparable(old, new)
    old.require_sections()
    return changes(old, new)


def _copy_articles(batches: Iterator[pa.RecordBatch], file: BinaryIO, plan: Export, schema: pa.Schema) -> None:
    """Write whole articles as they are stored. A second thread reads them meanwhile."""
    if plan.kind == "parquet":
        write_parquet_batches(file, texts.read_ahead(batches), schema)
    else:
        _write_text(map(plan.text_format.plain_articles, texts.read_ahead(batches)), file, plan)


def _bytes_of_batch(cutter: Cutter | None, text_format: TextFormat, batch: pa.RecordBatch) -> tuple[bytes, int]:
    """Return the records of these articles as text, and how many they are. A worker does this."""
    records = list(records_of(batch.to_pylist(), cutter))
    return b"".join(text_format.blocks(records)), len(records)


def _write_records(records: Iterable[Record], file: BinaryIO, plan: Export, schema: pa.Schema) -> None:
    if plan.kind == "parquet":
        write_parquet_records(file, records, schema)
    else:
        _write_text(plan.text_format.blocks(records), file, plan)


def _write_text(blocks: Iterable[bytes], file: BinaryIO, plan: Export) -> None:
    with text_stream(file, plan.out) as stream:
        for block in blocks:
            stream.buffer.write(block)


def _refuse_to_damage(release: Path, out: Path) -> None:
    """`output_file` guards a release that has its manifest. This also guards a copy that lacks one."""
    target, folder = out.resolve(), release.resolve()
    is_shard = target.parent == folder and target.name.startswith(("train-", "validation-"))
    if is_shard or target.parent in (folder / "corpus", folder / "tokenizer"):
        raise ZhcorpusError(f"Writing {out} would damage the release {release}: choose another place.")


def _counted(records: Iterable[Record], counts: Counter[str]) -> Iterator[Record]:
    for record in records:
        counts[record.get(CHANGE.name, _WRITTEN)] += 1
        yield record


def _counted_rows(batches: Iterable[pa.RecordBatch], counts: Counter[str]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        counts[_WRITTEN] += len(batch)
        yield batch


def _counted_blocks(blocks: Iterable[tuple[bytes, int]], counts: Counter[str]) -> Iterator[bytes]:
    for block, records in blocks:
        counts[_WRITTEN] += records
        yield block
