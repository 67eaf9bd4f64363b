"""One page through all the steps: expand, parse, convert the script, and prune."""

import datetime

from zhcorpus.errors import ZhcorpusError
from zhcorpus.native.codepoints import Codes, to_codes
from zhcorpus.native.kernels import kernel
from zhcorpus.script.variants import variant_name
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.conversion import convert_document
from zhcorpus.wikitext.document import Document
from zhcorpus.wikitext.expand.expander import expand
from zhcorpus.wikitext.expand.templates import Templates
from zhcorpus.wikitext.library.store import Library
from zhcorpus.wikitext.page import MAX_CHARACTERS, Page
from zhcorpus.wikitext.parse.parser import parse
from zhcorpus.wikitext.prune.holes import mend_holes
from zhcorpus.wikitext.prune.pointers import drop_pointers
from zhcorpus.wikitext.prune.sections import drop_empty_sections, drop_reference_sections
from zhcorpus.wikitext.prune.tables import drop_empty_cells

_FIRST_NUMBERED = marks.HOLES.start
NO_DUMP = Templates(Library())


def clean_page(
    wikitext: str,
    *,
    title: str = "",
    variant: str = "zh-cn",
    date: datetime.date | None = None,
    templates: Templates = NO_DUMP,
    whole: bool = False,
) -> Document:
    """`date` is the day of the revision, from which ages are reckoned.

    Only a `whole` document has tables and infoboxes. Any other does not pay for them.
    """
    if len(wikitext) > MAX_CHARACTERS:
        raise ZhcorpusError(f"The page has {len(wikitext):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    variant = variant_name(variant)
    page = Page(marks.ANY.sub("", title), date, whole)
    if whole:
        templates = templates.for_whole_articles
    expanded = expand(_without_marks(wikitext), page, templates)
    document = parse(expanded, page, variant, templates.library.namespaces)
    drop_reference_sections(document)  # This comes first, so that we do not convert what we drop.
    convert_document(document, variant, templates.library)
    mend_holes(document)
    if whole:
        drop_empty_cells(document)
    drop_pointers(document)
    drop_empty_sections(document)
    return document


def _without_marks(text: str) -> str:
    if _has_marks(to_codes(text)):
        return marks.ANY.sub("", text)
    return text


@kernel
def _has_marks(text: Codes) -> bool:
    """This is far quicker than a search with `marks.ANY`. It may also say yes for a harmless character."""
    found = False
    for character in text:
        is_control = character < 32 and character != 10 and character != 9
        found |= is_control or character >= _FIRST_NUMBERED
    return found
