"""The convert step: raw articles become clean text in one script."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from zhcorpus.corpus.article import Article, ArticleMaker
from zhcorpus.corpus.page_facts import ConvertedFacts
from zhcorpus.corpus.schema import PARTS, clean_schema
from zhcorpus.corpus.tally import LOSSES, LossTally
from zhcorpus.dump.dropped import DROPPED, DROPPED_SCHEMA, DroppedPage
from zhcorpus.dump.read.extract import RawArticle, SkippedPage
from zhcorpus.io.parquet import RowWriter, rows
from zhcorpus.wikidata.values import Values
from zhcorpus.wikitext.expand.templates import Templates
from zhcorpus.wikitext.library.store import Library

CLEAN = "clean.parquet"


@dataclass(frozen=True)
class ConvertOptions:
    variant: str
    format: str
    article_url: str
    with_links: bool = True  # Finding them is a twentieth of the work.


@dataclass(frozen=True)
class ConvertCounts:
    dropped: dict[str, int]  # whole articles, by reason
    missing_groups: dict[str, int]  # how many pages name each conversion group that the dump lacks
    failures: list[SkippedPage]


@lru_cache(maxsize=1)
def worker_templates(library: Path, values: Path | None) -> Templates:
    """A worker keeps them from shard to shard, so that it reads each template and compiles each group once."""
    return Templates(Library(library), values=Values(values) if values else None)


@lru_cache(maxsize=1)
def _worker_facts(facts: Path, variant: str, library: Library) -> ConvertedFacts:
    """A worker keeps these too, so that it converts the names of the categories once."""
    return ConvertedFacts(facts, variant, library)


def convert_shard(
    raw: Path, library: Path, facts: Path | None, values: Path | None, options: ConvertOptions, out: Path
) -> ConvertCounts:
    """Write the clean articles, what they have lost, and the pages that give no article."""
    dropped: list[DroppedPage] = []
    missing_groups: Counter[str] = Counter()
    failures: list[SkippedPage] = []
    tally = LossTally()
    templates = worker_templates(library, values)
    converted_facts = _worker_facts(facts, options.variant, templates.library) if facts else None
    maker = ArticleMaker(
        templates, options.variant, options.format, options.article_url, converted_facts, options.with_links
    )
    with RowWriter(out / CLEAN, clean_schema(options.format)) as clean:
        for article in maker.articles(map(RawArticle._make, rows(raw)), failures.append):
            if article.facts.is_disambiguation:
                dropped.append(DroppedPage(article.raw.id, "disambiguation"))
                continue
            losses = article.document.losses
            tally.add_page(losses, article.raw.title)
            if losses.missing_groups:
                missing_groups.update(losses.missing_groups)
            if not article.row["text"]:
                dropped.append(DroppedPage(article.raw.id, "empty"))
                continue
            clean.add(_with_work_columns(article, options.format), len(article.row["text"]))
    dropped += [DroppedPage(page.id, "failed", page.error) for page in failures]
    with RowWriter(out / DROPPED, DROPPED_SCHEMA) as writer:
        for page in dropped:
            writer.add(page, 0)
    tally.write(out / LOSSES)
    return ConvertCounts(Counter(page.reason for page in dropped), missing_groups, failures)


def _with_work_columns(article: Article, format: str) -> list[object]:
    text = article.row["text"]
    encoded = text.encode()  # pyarrow takes the bytes too, so the text is encoded only once.
    values = [*(article.row | {"text": encoded}).values(), hashlib.sha256(encoded).digest()[:16], len(text)]
    values.append(article.facts.hidden_categories)
    if format == "markdown":
        values += [article.sizes[part] for part in PARTS]
    return values
