"""A release's corpus, or its pieces or changes, as one file."""

import datetime
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from zhcorpus.errors import ZhcorpusError
from zhcorpus.exporting.changes import CHANGE, changes, check_comparable
from zhcorpus.exporting.pieces import Unit
from zhcorpus.exporting.records import Record, open_records
from zhcorpus.io import texts
from zhcorpus.io.outputs import format_for, output_file, text_stream
from zhcorpus.io.parquet import open_writer

_LINE_BREAKS = re.compile(r"\s*\n\s*")


def export(
    release: Path,
    out: Path,
    splits: Sequence[str],
    *,
    unit: Unit = "article",
    max_chars: int | None = None,
    since: Path | None = None,
    to: texts.Format | None = None,
    separator: str | None = None,
) -> Counter[str]:
    """Return how many records were written: by their kind of change, or else all under "written"."""
    kind = format_for(out, to, default="jsonl" if since else "text")
    if since and kind == "text":
        raise ZhcorpusError(f"Plain text has no place for the ids that --since gives: name {out} .jsonl or .parquet.")
    if separator is not None and kind != "text":
        raise ZhcorpusError(f"--separator is for plain text, and {out} is not.")
    for folder in filter(None, (release, since)):
        _refuse_to_damage(folder, out)
    new = open_records(release, splits, unit, max_chars)
    if kind != "text" or unit == "section":  # Otherwise the headings are not written, and decide no cut.
        new.require_sections()

    counts: Counter[str] = Counter()
    if since:
        old = open_records(since, splits, unit, max_chars)
        check_comparable(old, new)
        old.require_sections()
        records, schema = _counted(changes(old, new), counts), new.schema.append(CHANGE)
    else:
        only_text = kind == "text" and not new.cutter
        records, schema = _counted(new.of(new.articles(["text"] if only_text else None)), counts), new.schema
    with output_file(out) as file:
        if kind == "parquet":
            _write_parquet(file, records, schema)
        else:
            as_text = _pieces_as_text if new.cutter else _articles_as_text
            with text_stream(file, out) as stream:
                stream.writelines(_json_lines(records) if kind == "jsonl" else as_text(records, separator or ""))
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
