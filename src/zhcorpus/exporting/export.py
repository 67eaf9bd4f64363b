"""A release's corpus, or its pieces or changes, as one file."""

import datetime
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from zhcorpus.errors import ZhcorpusError
from zhcorpus.exporting.bounds import Bound, load_bound, one_line
from zhcorpus.exporting.changes import CHANGE, changes, check_comparable
from zhcorpus.exporting.records import Corpus, Record, open_corpus, open_records, size_of_record
from zhcorpus.exporting.words import with_words_parted
from zhcorpus.inputs.doc_files import DOC_COLUMNS, doc_text
from zhcorpus.io import texts
from zhcorpus.io.outputs import check_output_file, format_for, output_file, text_stream
from zhcorpus.io.parquet import open_writer
from zhcorpus.io.processes import core_count, worker_pool
from zhcorpus.io.progress import Progress, no_progress
from zhcorpus.settings import ExportSettings

_COLUMNS_OF_PLAIN_FORMATS = {"text": ("text",), "doc": DOC_COLUMNS}


def check_export(out: Path, options: ExportSettings) -> tuple[texts.Format, Bound]:
    """Return the format to write and the bound of a piece. Refuse what can be refused before any article is read."""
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
    return kind, load_bound(options, on_one_line=kind in _COLUMNS_OF_PLAIN_FORMATS)


def export(
    corpus: Corpus, out: Path, options: ExportSettings, progress: Progress = no_progress, workers: int | None = None
) -> Counter[str]:
    """Write the records to `out`. Return how many: by their kind of change, or else all under "written"."""
    kind, bound = check_export(out, options)
    _refuse_to_damage(corpus.path, out)
    workers = workers or core_count()
    new = open_records(corpus, options, bound, workers)
    if kind not in _COLUMNS_OF_PLAIN_FORMATS or options.unit == "section" or options.with_headings:
        new.require_sections()  # Otherwise the headings are not written, and decide no cut.

    counts: Counter[str] = Counter()
    if options.since:
        old = open_records(open_corpus(options.since), options, bound, workers)
        check_comparable(old, new)
        old.require_sections()
        records, schema = _counted(changes(old, new), counts), new.schema.append(CHANGE)
    else:
        articles = new.articles(None if new.cutter else _COLUMNS_OF_PLAIN_FORMATS.get(kind), progress)
        records, schema = _counted(new.of(articles), counts), new.schema
    with output_file(out) as file, ExitStack() as stack:
        if options.words:
            records = with_words_parted(records, stack.enter_context(worker_pool(workers)), workers)
        if kind == "parquet":
            _write_parquet(file, records, schema)
        else:
            with text_stream(file, out) as stream:
                stream.writelines(_as_text(records, kind, options))
    return counts


def _refuse_to_damage(release: Path, out: Path) -> None:
    """`output_file` guards a release that has its manifest. This also guards a copy that lacks one."""
    target, folder = out.resolve(), release.resolve()
    is_shard = target.parent == folder and target.name.startswith(("train-", "validation-"))
    if is_shard or target.parent in (folder / "corpus", folder / "tokenizer"):
        raise ZhcorpusError(f"Writing {out} would damage the release {release}: choose another place.")


def _counted(records: Iterable[Record], counts: Counter[str]) -> Iterator[Record]:
    for record in records:
        counts[record.get(CHANGE.name, "written")] += 1
        yield record


def _as_text(records: Iterable[Record], kind: texts.Format, options: ExportSettings) -> Iterator[str]:
    if kind == "jsonl":
        return (json.dumps(record, ensure_ascii=False, default=_timestamp) + "\n" for record in records)
    articles = _with_a_piece_on_each_line(records) if options.makes_pieces else records
    if kind == "doc":
        return map(doc_text, articles)
    return (f"{article['text']}\n{options.separator or ''}\n" for article in articles)


def _with_a_piece_on_each_line(pieces: Iterable[Record]) -> Iterator[Record]:
    """Yield one record for the pieces of each article."""
    for _, group in groupby(pieces, key=itemgetter("id")):
        of_one_article = list(group)
        yield of_one_article[0] | {"text": "\n".join(one_line(piece["text"]) for piece in of_one_article)}


def _timestamp(moment: datetime.datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


def _write_parquet(file: BinaryIO, records: Iterable[Record], schema: pa.Schema) -> None:
    with open_writer(file, schema) as writer:
        for batch in texts.batched(records, size_of_record):
            writer.write_table(pa.Table.from_pylist(batch, schema))
