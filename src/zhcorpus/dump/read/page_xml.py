"""The XML of single pages: reading a few values from it, and having mwxml parse it."""

import datetime
import html
import io
import re
from collections.abc import Sequence
from xml.etree.ElementTree import ParseError

import mwxml

from zhcorpus.dump.read.pages import END, HISTORY, malformed
from zhcorpus.dump.read.plain_text import plain_text
from zhcorpus.dump.read.ranges import BadDump

MAX_TAGS = 200  # before a page's text. This limits the depth of its XML. A real page has about 40 tags.
TIMESTAMP = re.compile(rb"<timestamp>\s*([0-9T:-]{19})Z?\s*</timestamp>")
_OPENING = b"<mediawiki><siteinfo></siteinfo>"  # The file's own header is not used: it could declare entities.
_ID = re.compile(rb"<id>\s*(\d{1,18})\s*</id>")
_TITLE = re.compile(rb"<title>([^<]*)")
_TARGET = re.compile(rb"""<redirect\s+title=(?:"([^"<]*)"|'([^'<]*)')""")
_UNUSED = re.compile(rb"<ns>[^<]*</ns>|<parentid>[^<]*</parentid>")
_HAS_BYTES = re.compile(rb"""<text\b[^<>]*\sbytes=["']0*[1-9]""")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REFERENCE = re.compile("&#([0-9]{1,9});|&#x([0-9a-fA-F]{1,8});")


class BadPage(Exception):
    """A fault that MediaWiki can write into one page of a sound dump. It says why that page is skipped."""


def _unescaped(xml: bytes) -> str:
    return html.unescape(xml.decode(errors="replace"))


def title_of(page: bytes) -> str:
    found = _TITLE.search(page)
    return _unescaped(found[1]) if found else ""


def id_of(page: bytes) -> int:
    found = _ID.search(page)
    return int(found[1]) if found else 0


def target_of(redirect: bytes) -> str | None:
    found = _TARGET.search(redirect)
    if found is None:
        return None
    return _unescaped(found[1] or found[2] or b"")


def should_have_text(page: bytes) -> bool:
    """Whether the size that the page gives for its text is above 0."""
    return _HAS_BYTES.search(page) is not None


def seconds_of(timestamp: bytes) -> int:
    try:
        return int(datetime.datetime.fromisoformat(f"{timestamp.decode()}Z").timestamp())
    except ValueError:
        raise BadPage(f"Its revision was saved at {timestamp.decode()}, which is no time.") from None


def trimmed(page: bytes, timestamp: int) -> tuple[bytes, str | None]:
    """Keep only the page's title, ids, redirect and text. `timestamp` is where its <timestamp> tag starts.

    Plain text is taken out of the XML, and is returned beside it.
    """
    start = page.find(b"<text", timestamp)
    if start < 0:
        raise BadPage("Its revision has no <text>.")
    content = page.find(b">", start) + 1
    is_empty = page[content - 2 : content] == b"/>"
    end = content if is_empty else page.find(b"<", content)
    if page.find(b"<revision", end) >= 0:
        raise BadDump(HISTORY)
    if not (is_empty or page.startswith(b"</text>", end)) or page.count(b"<", 0, start) > MAX_TAGS:
        raise BadDump(f"is not a well-formed dump ({title_of(page)!r} has no plain <text>, or far too many tags)")
    closing = b"</revision></page>" if is_empty else b"</text></revision></page>"
    text = plain_text(page[content:end])
    if text is not None:
        end = content
    return _UNUSED.sub(b"", page[:timestamp]) + page[start:end] + closing, text


def parse(pages: Sequence[bytes]) -> list[tuple[mwxml.Page, mwxml.Revision]]:
    xml = b"".join([_OPENING, *pages, END])
    try:
        parsed = [(page, next(page)) for page in mwxml.Dump.from_file(io.BytesIO(xml))]
    except (ParseError, mwxml.errors.MalformedXML, ValueError, TypeError, AttributeError) as error:
        raise malformed(xml, error) from error
    if any(page.id is None for page, _ in parsed):
        raise BadDump("has a page with no <id>")
    return parsed


def parse_alone(page: bytes) -> tuple[mwxml.Page, mwxml.Revision]:
    """Parse one page of a batch that could not be parsed, so that a fault is told with its page."""
    forbidden = _forbidden_character(page)
    if forbidden is not None:
        raise BadPage(f"It has the character U+{forbidden:04X}, which XML forbids.")
    try:
        return parse([page])[0]
    except BadDump as error:
        raise BadDump(f"{error}; the fault is in page {id_of(page)}, {title_of(page)!r}") from error


def _forbidden_character(page: bytes) -> int | None:
    """The first character that XML forbids, whether it is written as itself or as a reference such as `&#1;`."""
    try:
        text = page.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return None
    found = _FORBIDDEN.search(text)
    if found:
        return ord(found[0])
    for decimal, hexadecimal in _REFERENCE.findall(text):
        code = int(decimal) if decimal else int(hexadecimal, 16)
        if code > 0x10FFFF or _FORBIDDEN.match(chr(code)):
            return code
    return None
