"""One raw article becomes one row of the corpus."""

import datetime
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

from zhcorpus.dump.read.extract import RawArticle
from zhcorpus.errors import ZhcorpusError
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.conversion import convert_names
from zhcorpus.wikitext.document import Document
from zhcorpus.wikitext.expand.templates import Templates
from zhcorpus.wikitext.write import markdown
from zhcorpus.wikitext.write.text import write_text

# One page that the cleaner cannot read must not end the work on a dump. It is named instead.
PAGE_FAILURES = (ZhcorpusError, ValueError, LookupError, ArithmeticError, TypeError, RecursionError)


class Article(NamedTuple):
    document: Document
    row: dict[str, Any]  # This has the corpus's columns, in their order.
    sizes: Counter[str]  # In Markdown, these are the characters of each kind of part.


@dataclass(frozen=True)
class ArticleMaker:
    templates: Templates
    variant: str
    format: str
    article_url: str  # This comes before a title.

    def make(self, raw: RawArticle) -> Article:
        """It may raise any of `PAGE_FAILURES`."""
        saved = datetime.datetime.fromtimestamp(raw.timestamp, datetime.UTC)
        whole = self.format == "markdown"
        document = clean_page(
            raw.text, title=raw.title, variant=self.variant, date=saved.date(), templates=self.templates, whole=whole
        )
        sizes: Counter[str] = Counter()
        written = markdown.write_markdown(document, sizes) if whole else write_text(document)
        row = {
            "id": raw.id,
            "url": self.article_url + quote(raw.title),
            "title": document.title,
            "text": written.text,
            "revision_id": raw.revision_id,
            "timestamp": saved,
            "categories": document.categories,
            "sections": written.sections,
            "aliases": self._aliases(raw.title, document.title),
        }
        if whole:
            row["infoboxes"] = markdown.infoboxes_of(document)
        return Article(document, row, sizes)

    def _aliases(self, written_title: str, title: str) -> list[str]:
        library = self.templates.library
        names = convert_names(library.redirects_to(written_title), self.variant, library)
        return [name for name in names if name != title]
