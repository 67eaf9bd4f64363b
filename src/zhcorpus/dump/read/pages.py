"""Cutting a dump's XML into pages, and sorting them without parsing them."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from xml.etree.ElementTree import ParseError

import mwxml

from zhcorpus.dump.library_page import MEDIAWIKI, MODULE, TEMPLATE
from zhcorpus.dump.read.ranges import BadDump
from zhcorpus.dump.source import WIKI_NAME

MAX_PAGE_BYTES = 32_000_000  # MediaWiki allows 2 MB of text, which can grow to 12 MB when it is escaped as XML.
_MAX_HEADER_BYTES = 1_000_000
PAGE, END = b"<page>", b"</mediawiki>"
HISTORY = "holds several revisions of a page: use a dump of current pages, not a history dump"
_JOINED = "is several dumps joined into one file: give each part its own --dump"
_USE_ARTICLES = "use the pages-articles file of the same date"
_COMMENT = re.compile(rb"<!--[^<>]*-->")
_NAMESPACE = re.compile(rb"<ns>\s*(-?\d{1,9})\s*</ns>")
_TEXT = re.compile(rb"<text\b[^<>]*>")
_TEXT_ELSEWHERE = re.compile(rb'\s(?:id|location)="')  # In a stub dump, <text> only points into Wikimedia's database.


class Kind(StrEnum):
    ARTICLE = "article"
    TEMPLATE = "template"
    GROUP_MODULE = "group_module"
    CONVERSION_TABLE = "conversion_table"
    REDIRECT = "redirect"
    OTHER = "other"


# These are the pages that the cleaner reads besides the articles, each with its namespace.
LIBRARY_KINDS = {Kind.TEMPLATE: TEMPLATE, Kind.GROUP_MODULE: MODULE, Kind.CONVERSION_TABLE: MEDIAWIKI}


@dataclass(frozen=True)
class Header:
    xml: bytes
    wiki: str | None
    article_url: str  # what comes before a title
    namespaces: dict[str, int]


def read_header(file: io.BufferedIOBase) -> tuple[Header, bytes]:
    """The header, and all that was read to find it."""
    start = b""
    while not _TEXT.search(start) and len(start) < _MAX_HEADER_BYTES and (more := file.read1(1 << 16)):
        start += more
    _check_start(start)
    return _parse_header(start.partition(PAGE)[0]), start


def _check_start(start: bytes) -> None:
    xml = start.partition(PAGE)[0]
    if b"<mediawiki" not in xml or re.search(rb"(?i)<html", xml):
        raise BadDump(_what_it_is(xml))
    if b"<!DOCTYPE" in xml:
        raise BadDump("declares a DOCTYPE, which no dump has; its entities are not expanded")
    if b"<logitem>" in xml:
        raise BadDump(f"is a dump of logs: {_USE_ARTICLES}")
    if END in xml:
        raise BadDump(_JOINED if PAGE in start else "holds no pages")
    if len(xml) >= _MAX_HEADER_BYTES:
        raise BadDump(f"has no page in its first {_MAX_HEADER_BYTES:,} bytes, which is the limit")
    if PAGE not in start:
        raise EOFError
    text = _TEXT.search(start)
    if text and text[0].endswith(b"/>") and _TEXT_ELSEWHERE.search(text[0]):
        raise BadDump(f"is a stub dump, which lists pages without their text: {_USE_ARTICLES}")


def _parse_header(xml: bytes) -> Header:
    try:
        site = mwxml.Dump.from_file(io.BytesIO(xml.lstrip() + END)).site_info
    except (ParseError, mwxml.errors.MalformedXML, AssertionError, ValueError, TypeError) as error:
        raise malformed(xml, error) from error
    if site.dbname and not WIKI_NAME.fullmatch(site.dbname):
        raise BadDump(f"names its wiki {site.dbname!r}, which cannot name a folder")
    base = re.match(r".*?/wiki/|.*?[?]title=|.*/", site.base or "")
    return Header(
        xml,
        site.dbname,
        base[0] if base else "",
        {space.name: space.id for space in site.namespaces or () if space.name},
    )


def _what_it_is(start: bytes) -> str:
    if not start.strip():
        return "is empty"
    if re.match(rb"\d+:\d+:", start):
        return "is the index of a dump: pass the .xml.bz2 file that it belongs to"
    if re.search(rb"(?i)<html|<!doctype html", start):
        return "is a web page, not a dump: the download probably failed"
    if b"m\0e\0d\0i\0a\0" in start:
        return "is UTF-16, and a dump is UTF-8: save it as UTF-8"
    return "is not a MediaWiki XML dump (plain, bzip2, gzip or xz)"


def malformed(xml: bytes, error: Exception) -> BadDump:
    try:
        xml.decode()
    except UnicodeDecodeError:
        return BadDump("is not UTF-8, which a dump always is: it is damaged, or was saved in another encoding")
    return BadDump(f"is not a well-formed dump ({str(error).partition(': line')[0]})")


def split_pages(chunks: Iterable[tuple[bytes, bool]]) -> Iterator[bytes]:
    """Yield the XML of each page that starts in this range. Each chunk comes with whether it lies in the range.

    The range's last page is read to its end, in chunks beyond the range. The bytes between a page and the next one are
    checked together with that page. So the ranges of a file together check every byte of it.
    """
    buffer = b""
    ours = 0  # how many bytes of the buffer lie in the range
    in_page = False  # whether a page of ours starts at `start`
    for chunk, is_ours in chunks:
        buffer += chunk
        if is_ours:
            ours = len(buffer)
        start = 0
        while True:
            search_from = start + 1 if in_page else start
            following = buffer.find(PAGE, search_from)
            if following < 0:
                break
            if in_page:
                yield _checked(buffer[start:following], last=False)
            if following >= ours:
                return
            start, in_page = following, True
        buffer, ours = buffer[start:], ours - start
        _check_size(buffer)
    if in_page:
        yield _checked(buffer, last=True)


def _check_size(page: bytes) -> None:
    if len(page) > MAX_PAGE_BYTES:
        limit = f"has a page of more than {MAX_PAGE_BYTES:,} bytes, which is the limit"
        raise BadDump(HISTORY if page.count(b"<revision>") > 1 else limit)


def _checked(xml: bytes, last: bool) -> bytes:
    _check_size(xml)
    page, closer, rest = xml.rpartition(b"</page>")
    rest = _COMMENT.sub(b"", rest).strip() if len(rest) > 3 else rest.strip()
    if closer and rest == (END if last else b""):
        return page + closer
    if closer and rest.startswith(END):
        raise BadDump(_JOINED if b"<mediawiki" in rest else "has something after the end of its XML")
    if last:
        raise EOFError
    raise BadDump("is not a well-formed dump (a page is not closed, or something lies between two pages)")


def kind_of(page: bytes) -> Kind:
    head = page[: page.find(b"<revision")]
    found = _NAMESPACE.search(head)
    if not found:
        raise BadDump("has a page with no <ns>: it is damaged, or older than export schema 0.6")
    namespace = int(found[1])
    if namespace == 0:
        return Kind.REDIRECT if b"<redirect" in head else Kind.ARTICLE
    if namespace == TEMPLATE:
        return Kind.TEMPLATE
    if namespace == MODULE and b":CGroup/" in head:
        return Kind.GROUP_MODULE
    if namespace == MEDIAWIKI and b":Conversiontable/" in head:
        return Kind.CONVERSION_TABLE
    return Kind.OTHER
