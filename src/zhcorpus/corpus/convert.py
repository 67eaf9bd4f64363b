"""The index and convert steps: raw articles become clean text in one script."""

import datetime
import gc
import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyarrow as pa

from zhcorpus.corpus.schema import SCHEMA
from zhcorpus.io.parquet import RowWriter, rows
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.expand.library import Library, write_library
from zhcorpus.wikitext.write.text import write_text

LIBRARY, CLEAN = "library.sqlite", "clean.parquet"
_CLEAN_SCHEMA = SCHEMA.append(pa.field("hash", pa.binary(16))).append(pa.field("characters", pa.int32()))
_EPOCH = datetime.date(1970, 1, 1)
# A long page's document is thousands of small objects. At Python's default of 700, each such page would start the
# cycle collector, which finds nothing and costs a twentieth of the step.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def index_templates(shards: Sequence[Path], namespaces: Mapping[str, int], out: Path) -> dict[str, Any]:
    write_library(out / LIBRARY, (page for shard in shards for page in rows(shard)), namespaces)
    return {}


@lru_cache(maxsize=1)
def _library(path: Path) -> Library:
    """A worker keeps it from shard to shard, so that it compiles each group once."""
    return Library(path)


def convert_shard(raw: Path, library: Path, variant: str, article_url: str, out: Path) -> dict[str, Any]:
    """Return why articles were dropped, and what the kept ones lost."""
    dropped, uses, characters, missing_groups = (Counter[str]() for _ in range(4))
    failures = []
    templates = _library(library)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with RowWriter(out / CLEAN, _CLEAN_SCHEMA) as clean:
        for page_id, title, wikitext, revision_id, timestamp in rows(raw):
            date = _EPOCH + datetime.timedelta(seconds=timestamp)
            try:
                article = clean_page(wikitext, title=title, variant=variant, date=date, library=templates)
                text, shown_title, categories = write_text(article), article.title, article.categories
            except (ValueError, LookupError, ArithmeticError, TypeError, RecursionError) as error:
                failures.append({"id": page_id, "title": title, "error": str(error)[:200]})
                dropped["failed"] += 1
                continue
            if article.is_disambiguation or not text:
                dropped["disambiguation" if article.is_disambiguation else "empty"] += 1
                continue
            if article.losses.uses:
                uses.update(article.losses.uses)
                characters.update(article.losses.characters)
            if article.losses.missing_groups:
                missing_groups.update(article.losses.missing_groups)
            url, encoded = article_url + quote(title), text.encode()
            row = (page_id, url, shown_title, encoded, revision_id, timestamp * 1000, categories)
            clean.add((*row, hashlib.sha256(encoded).digest()[:16], len(text)), len(text))
    return {
        "dropped": dropped,
        "template_uses": uses,
        "template_characters": characters,
        "missing_groups": missing_groups,
        "failures": failures,
    }
