"""Raw articles become rows of the corpus."""

import datetime
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

from zhcorpus.corpus.page_facts import ConvertedFacts, facts_from_text
from zhcorpus.dump.read.extract import RawArticle, SkippedPage
from zhcorpus.dump.sql.facts import PageFacts
from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.texts import batched
from zhcorpus.wikitext.cleaner import PageSource, clean_pages
from zhcorpus.wikitext.conversion import convert_names
from zhcorpus.wikitext.document import Document, plain
from zhcorpus.wikitext.expand.templates import Templates
from zhcorpus.wikitext.links.finder import LinkFinder
from zhcorpus.wikitext.write import markdown
from zhcorpus.wikitext.write.text import write_text

# One page that the cleaner cannot read must not end the work on a dump. It is named instead.
OUR_FAULTS = (ValueError, LookupError, ArithmeticError, TypeError, AttributeError, RecursionError)
FAULT = "A fault in zhcorpus"  # The warning starts with this. The tests turn it into an error.
# A larger batch outgrows the processor's caches. Each page counts for some more characters, because of its objects.
_BATCH_CHARACTERS, _PAGE_OVERHEAD = 1_000_000, 5_000
_link_finder = lru_cache(maxsize=1)(LinkFinder)  # A worker keeps it from shard to shard, as it keeps the templates.


class Article(NamedTuple):
    raw: RawArticle
    document: Document
    facts: PageFacts
    row: dict[str, Any]  # This has the corpus's columns, in their order.
    sizes: Counter[str]  # In Markdown, these are the characters of each kind of part.


@dataclass(frozen=True)
class ArticleMaker:
    templates: Templates
    variant: str
    format: str
    article_url: str  # This comes before a title.
    facts: ConvertedFacts | None = None  # from the SQL tables
    with_links: bool = True  # If not, that column is empty.

    def articles(self, pages: Iterable[RawArticle], on_failure: Callable[[SkippedPage], None]) -> Iterator[Article]:
        for batch in batched(pages, lambda raw: len(raw.text) + _PAGE_OVERHEAD, _BATCH_CHARACTERS):
            try:
                articles: Iterable[Article] = self._make(batch)
            except (ZhcorpusError, *OUR_FAULTS):
                articles = self._make_one_by_one(batch, on_failure)
            yield from articles

    def _make_one_by_one(self, batch: list[RawArticle], on_failure: Callable[[SkippedPage], None]) -> Iterator[Article]:
        for raw in batch:
            try:
                yield from self._make([raw])
            except ZhcorpusError as error:
                on_failure(SkippedPage(raw.id, raw.title, str(error)[:200]))
            except OUR_FAULTS as error:
                fault = f"{FAULT}, not in the page: {error!r}"[:200]
                warnings.warn(f"{fault} (page {raw.id})", RuntimeWarning, stacklevel=2)
                on_failure(SkippedPage(raw.id, raw.title, fault))

    def _make(self, batch: list[RawArticle]) -> list[Article]:
        library = self.templates.library
        sources = [page_source(raw) for raw in batch]
        documents = clean_pages(sources, self.variant, self.templates, whole=self.format == "markdown")
        redirects = convert_names([library.redirects_to(raw.id) for raw in batch], self.variant, library)
        ids = [raw.id for raw in batch]
        facts = self.facts.of_pages(ids, documents) if self.facts else map(facts_from_text, documents)
        return list(map(self._article, batch, documents, facts, redirects, self._links(ids, batch)))

    def _links(self, ids: list[int], batch: list[RawArticle]) -> list[list[int]]:
        if not self.with_links:
            return [[] for _ in batch]
        return _link_finder(self.templates).links_of(ids, [raw.text for raw in batch])

    def _article(
        self, raw: RawArticle, document: Document, facts: PageFacts, redirects: list[str], links: list[int]
    ) -> Article:
        whole = self.format == "markdown"
        sizes: Counter[str] = Counter()
        written = markdown.write_markdown(document, sizes) if whole else write_text(document)
        row = {
            "id": raw.id,
            "url": self.article_url + quote(raw.title),
            "title": document.title,
            "text": written.text,
            "revision_id": raw.revision_id,
            "timestamp": _saved(raw),
            "categories": facts.categories,
            "sections": written.sections,
            "aliases": [name for name in redirects if name != document.title],
            "links": links,
            "wikidata_id": facts.wikidata_id,
        }
        if whole:
            row["infoboxes"] = markdown.infoboxes_of(document)
            row["images"] = [{"file": file, "caption": plain(caption)} for file, caption in document.images]
        return Article(raw, document, facts, row, sizes)


def page_source(raw: RawArticle) -> PageSource:
    return PageSource(raw.text, raw.title, _saved(raw).date())


def _saved(raw: RawArticle) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(raw.timestamp, datetime.UTC)
