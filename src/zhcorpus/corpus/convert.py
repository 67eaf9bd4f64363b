"""The convert step: raw articles become clean text in one script."""

import datetime
import gc
import hashlib
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from zhcorpus.corpus.schema import PARTS, clean_schema
from zhcorpus.corpus.tally import LOSSES, Tally
from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.parquet import RowWriter, rows
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.document import Document
from zhcorpus.wikitext.expand.templates import Templates
from zhcorpus.wikitext.library.store import Library
from zhcorpus.wikitext.write import markdown
from zhcorpus.wikitext.write.text import write_text

CLEAN = "clean.parquet"
_EPOCH = datetime.date(1970, 1, 1)
# A long page's document is thousands of small objects. At Python's default of 700, each such page would start the
# cycle collector, which finds nothing and costs a twentieth of the step.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
# One page that the cleaner cannot read must not end a run. It is named in the manifest instead.
_PAGE_FAILURES = (ZhcorpusError, ValueError, LookupError, ArithmeticError, TypeError, RecursionError)


@lru_cache(maxsize=1)
def _templates(library: Path) -> Templates:
    """A worker keeps them from shard to shard, so that it reads each template and compiles each group once."""
    return Templates(Library(library))


def _as_markdown(article: Document) -> tuple[str, list[object]]:
    """The text, and the values of the columns that only this format has."""
    parts = markdown.parts_of(article)
    sizes = dict.fromkeys(PARTS, 0)
    for part in parts:
        sizes[part.kind] += len(part.markdown)
    return markdown.joined(parts), [markdown.infoboxes_of(article), *sizes.values()]


def convert_shard(raw: Path, library: Path, variant: str, format: str, article_url: str, out: Path) -> dict[str, Any]:
    """Write the clean articles and what they lost. Return why whole articles were dropped."""
    dropped: Counter[str] = Counter()
    missing_groups: Counter[str] = Counter()
    failures = []
    tally = Tally()
    whole = format == "markdown"
    templates = _templates(library)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with RowWriter(out / CLEAN, clean_schema(format)) as clean:
        for page_id, title, wikitext, revision_id, timestamp in rows(raw):
            date = _EPOCH + datetime.timedelta(seconds=timestamp)
            try:
                article = clean_page(
                    wikitext, title=title, variant=variant, date=date, templates=templates, whole=whole
                )
                text, more_columns = _as_markdown(article) if whole else (write_text(article), [])
            except _PAGE_FAILURES as error:
                failures.append({"id": page_id, "title": title, "error": str(error)[:200]})
                dropped["failed"] += 1
                continue
            if article.is_disambiguation:
                dropped["disambiguation"] += 1
                continue
            tally.add_page(article.losses, title)
            if article.losses.missing_groups:
                missing_groups.update(article.losses.missing_groups)
            if not text:
                dropped["empty"] += 1
                continue
            url, encoded = article_url + quote(title), text.encode()
            row = (page_id, url, article.title, encoded, revision_id, timestamp * 1000, article.categories)
            clean.add((*row, hashlib.sha256(encoded).digest()[:16], len(text), *more_columns), len(text))
    tally.write(out / LOSSES)
    return {"dropped": dropped, "missing_groups": missing_groups, "failures": failures}
