"""The extract step: one range of a dump becomes files of raw articles, of templates and rules, and of titles."""

import datetime
import html
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

import mwxml
import pyarrow as pa

from zhcorpus.dump.library_page import LibraryPage
from zhcorpus.dump.read.pages import END, HISTORY, LIBRARY_KINDS, Kind, kind_of, malformed, split_pages
from zhcorpus.dump.read.ranges import BadDump, Range, reading
from zhcorpus.io.parquet import RowWriter

ARTICLES, TEMPLATES, TITLES = "articles.parquet", "templates.parquet", "titles.parquet"
_ARTICLE_SCHEMA = pa.schema(
    {"id": pa.int64(), "title": pa.string(), "text": pa.string(), "revision_id": pa.int64(), "timestamp": pa.int64()}
)
_TEMPLATE_SCHEMA = pa.schema(
    {"title": pa.string(), "namespace": pa.int32(), "redirect": pa.string(), "source": pa.string()}
)
_TITLE_SCHEMA = pa.schema({"title": pa.string(), "target": pa.string()})  # Only a redirect has a target.
MAX_TAGS = 200  # before a page's text. This limits the depth of its XML. A real page has about 40 tags.
_BATCH_BYTES = 1 << 20
_OPENING = b"<mediawiki><siteinfo></siteinfo>"  # The file's own header is not used: it could declare entities.
_TIMESTAMP = re.compile(rb"<timestamp>\s*([0-9T:-]{19})Z?\s*</timestamp>")
_TITLE = re.compile(rb"<title>([^<]*)")
_TARGET = re.compile(rb"""<redirect\s+title=(?:"([^"<]*)"|'([^'<]*)')""")
_UNUSED = re.compile(rb"<ns>[^<]*</ns>|<parentid>[^<]*</parentid>")
_Wanted = tuple[Kind, int, bytes]  # a page's kind, its revision's time in seconds, and its XML


class RawArticle(NamedTuple):
    id: int
    title: str
    text: str
    revision_id: int
    timestamp: int  # This is in seconds.


def extract_range(part: Range, out: Path, with_articles: bool = True) -> dict[str, Any]:
    """Return how many pages there were, why some were dropped, and the day of the newest revision."""
    with (
        reading(part.path),
        RowWriter(out / ARTICLES, _ARTICLE_SCHEMA) as articles,
        RowWriter(out / TEMPLATES, _TEMPLATE_SCHEMA) as templates,
        RowWriter(out / TITLES, _TITLE_SCHEMA) as titles,
    ):
        kinds = [*LIBRARY_KINDS, Kind.ARTICLE] if with_articles else list(LIBRARY_KINDS)
        reader = _PageReader(kinds, lambda title, target: titles.add((title, target), len(title)))
        for page in reader.read(part):
            if isinstance(page, RawArticle):
                articles.add(page, len(page.text))
            else:
                templates.add(page, len(page.source))
    return {"pages": reader.pages, "dropped": reader.dropped, "newest": reader.newest[:10].decode()}


def raw_articles(part: Range) -> Iterator[RawArticle]:
    """The same articles that `extract_range` writes."""
    with reading(part.path):
        for page in _PageReader([Kind.ARTICLE], lambda *_: None).read(part):
            if isinstance(page, RawArticle):
                yield page


class _PageReader:
    """Counts every page, but parses only the pages and tags that we need. mwxml's cost grows with each tag."""

    def __init__(self, kinds: list[Kind], on_title: Callable[[str, str | None], None]) -> None:
        self._kinds = kinds
        self._on_title = on_title
        self.pages = 0
        self.dropped: Counter[str] = Counter()
        self.newest = b""

    def read(self, part: Range) -> Iterator[RawArticle | LibraryPage]:
        for batch in self._wanted(part):
            for (kind, seconds, _), (page, revision) in zip(batch, _parse(batch), strict=True):
                text = revision.text or ""
                if kind is not Kind.ARTICLE:
                    yield LibraryPage(page.title.partition(":")[2], LIBRARY_KINDS[kind], page.redirect, text)
                elif revision.deleted.text:
                    self.dropped["deleted_text"] += 1
                else:
                    yield RawArticle(page.id, page.title, text, revision.id, seconds)

    def _wanted(self, part: Range) -> Iterator[list[_Wanted]]:
        batch: list[_Wanted] = []
        size = 0
        for page in split_pages(part.chunks()):
            kind, timestamp = kind_of(page), _TIMESTAMP.search(page)
            if not timestamp:
                raise BadDump("has a page with no revision and timestamp")
            self.pages += 1
            self.newest = max(self.newest, timestamp[1])
            if kind is not Kind.ARTICLE:
                self.dropped["redirect" if kind is Kind.REDIRECT else "other_namespace"] += 1
            title = _TITLE.search(page)
            if title:  # `#ifexist` may ask for any page, also for a redirect.
                self._on_title(_unescaped(title[1]), _target_of(page) if kind is Kind.REDIRECT else None)
            if kind in self._kinds:
                batch.append((kind, _seconds(timestamp[1]), _trimmed_page(page, timestamp.start())))
                size += len(page)
            if size > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        yield batch


def _unescaped(xml: bytes) -> str:
    return html.unescape(xml.decode(errors="replace"))


def _target_of(redirect: bytes) -> str | None:
    found = _TARGET.search(redirect)
    if found is None:
        return None
    return _unescaped(found[1] or found[2] or b"")


def _seconds(timestamp: bytes) -> int:
    try:
        return int(datetime.datetime.fromisoformat(f"{timestamp.decode()}Z").timestamp())
    except ValueError:
        raise BadDump(f"has a revision saved at {timestamp.decode()}, which is no time") from None


def _trimmed_page(page: bytes, timestamp: int) -> bytes:
    """Keep only the page's title, ids, redirect and text. `timestamp` is where its <timestamp> tag starts."""
    start = page.find(b"<text", timestamp)
    content = page.find(b">", start) + 1
    is_empty = page[content - 2 : content] == b"/>"
    end = content if is_empty else page.find(b"<", content)
    if page.find(b"<revision", end) >= 0:
        raise BadDump(HISTORY)
    if start < 0 or not (is_empty or page.startswith(b"</text>", end)) or page.count(b"<", 0, start) > MAX_TAGS:
        raise BadDump("is not a well-formed dump (a page has no plain <text>, or far too many tags)")
    return (
        _UNUSED.sub(b"", page[:timestamp]) + page[start:end] + (b"" if is_empty else b"</text>") + b"</revision></page>"
    )


def _parse(batch: list[_Wanted]) -> list[tuple[mwxml.Page, mwxml.Revision]]:
    xml = b"".join([_OPENING, *(page for _, _, page in batch), END])
    try:
        pages = [(page, next(page)) for page in mwxml.Dump.from_file(io.BytesIO(xml))]
    except (ParseError, mwxml.errors.MalformedXML, ValueError, TypeError, AttributeError) as error:
        raise malformed(xml, error) from error
    if any(page.id is None for page, _ in pages):
        raise BadDump("has a page with no <id>")
    return pages
