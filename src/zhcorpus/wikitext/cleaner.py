"""One page through all the steps: expand, parse, convert the script, and prune."""

import datetime

from zhcorpus.errors import ZhcorpusError
from zhcorpus.script.variants import variant_name
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.conversion import convert_document
from zhcorpus.wikitext.document import Document
from zhcorpus.wikitext.expand.expander import Expander
from zhcorpus.wikitext.expand.library import Library
from zhcorpus.wikitext.expand.tags import strip_extensions
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.parse.parser import parse
from zhcorpus.wikitext.prune.holes import mend_holes
from zhcorpus.wikitext.prune.pointers import drop_pointers
from zhcorpus.wikitext.prune.sections import drop_empty_sections, drop_reference_sections

# MediaWiki takes 2 MB. Up to here, `marks` has an index for everything that a page can hold.
MAX_CHARACTERS = 5_000_000
_NO_LIBRARY = Library()


def clean_page(
    wikitext: str,
    *,
    title: str = "",
    variant: str = "zh-cn",
    date: datetime.date | None = None,
    library: Library = _NO_LIBRARY,
) -> Document:
    """`date` is the day of the revision, from which ages are reckoned."""
    if len(wikitext) > MAX_CHARACTERS:
        raise ZhcorpusError(f"The page has {len(wikitext):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    variant = variant_name(variant)
    page = Page(marks.ANY.sub("", title), date)
    expanded = Expander(page, library).article(strip_extensions(_without_marks(wikitext), page))
    document = parse(expanded, page, variant)
    drop_reference_sections(document)  # This comes first, so that we do not convert what we drop.
    convert_document(document, variant, library.group)
    mend_holes(document)
    drop_pointers(document)
    drop_empty_sections(document)
    return document


def _without_marks(text: str) -> str:
    for mark in marks.ALL + "\r":  # This is quicker than one search for them all.
        if mark in text:
            text = text.replace(mark, "")
    return text
