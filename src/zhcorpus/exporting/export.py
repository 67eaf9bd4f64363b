"""A release's corpus, or its pieces or changes, as one file."""

import datetime
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from zhcorpus.errors import ZhcorpusError
from zhcorpus.exporting.changes import CHANGE, changes, check_comparable
from zhcorpus.exporting.records import Corpus, Record, open_corpus, open_records
from zhcorpus.io import texts
from zhcorpus.io.outputs import check_output_file, format_for, output_file, text_stream
from zhcorpus.io.parquet import open_writer
from zhcorpus.io.progress import Progress, no_progress
from zhcorpus.settings import ExportSettings

_LINE_BREAKS = re.compile(r"\s*\n\s*")


def check_export(out: Path, options: ExportSettings) -> texts.Format:
    """Return the format to write. Refuse what can be refused before any article is read."""
    kind = format_for(out, options.to, default="jsonl" if options.since else "text")
    if options.since and kind == "text":
        raise ZhcorpusError(f"Plain text has no place for the ids that --since gives: name {out} .jsonl or .parquet.")
    if options.separator is not None and kind != "text":
        raise ZhcorpusError(f"--separator is for plain text, and {out} is not.")
    check_output_file(out)
    if options.since:
        _refuse_to_damage(open_corpus(options.since).path, out)
    return kind


def export(corpus: Corpus, out: Path, options: ExportSettings, progress: Progress = no_progress) -> Counter[str]:
    """Write the records to `out`. Return how many: by their kind of change, or else all under "written"."""
    kind = check_export(out, options)
    _refuse_to_damage(corpus.path, out)
    new = open_records(corpus, options)
    if kind != "text" or options.unit == "section":  # Otherwise the headings are not written, and decide no cut.
        new.require_sections()

    counts: Counter[str] = Counter()
    if options.since:
        old = open_records(open_corpus(options.since), options)
        check_comparable(old, new)
        old.require_sections()
        records, schema = _counted(changes(old, new), counts), new.schema.append(CHANGE)
    else:
        only_text = kind == "text" and not new.cutter
        articles = new.articles(["text"] if only_text else None, progress)
        records, schema = _counted(new.of(articles), counts), new.schema
    with output_file(out) as file:
        if kind == "parquet":
            _write_parquet(file, records, schema)
        else:
            as_text = _pieces_as_text if new.cutter else _articles_as_text
            with text_stream(file, out) as stream:
                stream.writelines(
                    _json_lines(records) if kind == "jsonl" else as_text(records, options.separator or "")
                )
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


def _articles_as_text(articles: Iterable[Record], separator: str) -> Iterator[str]:
    return (f"{article['text']}\n{separator}\n" for article in articles)


def _pieces_as_text(pieces: Iterable[Record], separator: str) -> Iterator[str]:
    """Each piece is one line."""
    for _, of_one_article in groupby(pieces, key=itemgetter("id")):
        for piece in of_one_article:
            yield _LINE_BREAKS.sub(" ", piece["text"]) + "\n"
        yield separator + "\n"


def _json_lines(records: Iterable[Record]) -> Iterator[str]:
    return (json.dumps(record, ensure_ascii=False, default=_timestamp) + "\n" for record in records)


def _timestamp(moment: datetime.datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


def _write_parquet(file: BinaryIO, records: Iterable[Record], schema: pa.Schema) -> None:
    with open_writer(file, schema) as writer:
        for batch in texts.batched(records, lambda record: len(record.get("text", "")) + 20):
            writer.write_table(pa.Table.from_pylist(batch, schema))
