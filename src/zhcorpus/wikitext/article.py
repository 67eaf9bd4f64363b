"""One page's wikitext through all the stages."""

import datetime
import re

from zhcorpus.errors import ZhcorpusError
from zhcorpus.script.converters import converter
from zhcorpus.script.page import Group, PageConverter
from zhcorpus.script.variants import WIKI_VARIANTS, variant_name
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.expander import Expander
from zhcorpus.wikitext.extensions import strip_extensions
from zhcorpus.wikitext.holes import Mender
from zhcorpus.wikitext.html import decode_entities, strip_html
from zhcorpus.wikitext.layout import lay_out
from zhcorpus.wikitext.library import Library
from zhcorpus.wikitext.page import Page

# MediaWiki takes 2 MB. Up to here, `marks` has an index for everything that a page can hold.
MAX_CHARACTERS = 5_000_000
_NO_LIBRARY = Library()
_MARKS = re.compile(f"[{marks.ALL}\r]")
_NOT_PLAIN = re.compile(f"[{marks.ALL}&{{}}]")
_DISAMBIGUATION_TITLE = re.compile(r"[(（]消歧[义義][)）]$")


class Article:
    """A cleaned page. Its title and categories are converted when they are asked for."""

    def __init__(
        self,
        wikitext: str,
        *,
        title: str = "",
        variant: str = "zh-cn",
        date: datetime.date | None = None,
        library: Library = _NO_LIBRARY,
    ) -> None:
        if len(wikitext) > MAX_CHARACTERS:
            raise ZhcorpusError(f"The page has {len(wikitext):,} characters, and the limit is {MAX_CHARACTERS:,}.")
        self._variant = variant_name(variant)
        self._page = page = Page(_MARKS.sub("", title), date)
        text = strip_extensions(_without_marks(wikitext), page)
        text = Expander(page, library).article(text)
        text = strip_html(text, page)
        groups = _groups(page, library, self._variant)
        self.missing_groups = [name for name, group in groups.items() if group is None]
        rules = [_plain(rule, page) for rule in page.rules]
        self._script = PageConverter(self._variant, list(filter(None, groups.values())), rules)
        text = self._script.text(text)
        mender = Mender(page.holes, subject=self.title.partition(" (")[0] if page.holes else "")
        self.text = page.restore(lay_out(text, mender))
        self.losses = mender.losses

    @property
    def title(self) -> str:
        page = self._page
        return _plain(self._script.title(page.title, _plain(page.title_rule, page)), page) or page.title

    @property
    def categories(self) -> list[str]:
        names = "|".join(_plain(name, self._page) for name in self._page.categories).replace("_", " ")
        converted = converter(self._variant)(" ".join(names.split()))
        return list(dict.fromkeys(filter(None, map(str.strip, converted.split("|")))))

    @property
    def is_disambiguation(self) -> bool:
        return self._page.is_disambiguation or bool(_DISAMBIGUATION_TITLE.search(self._page.title))


def _without_marks(text: str) -> str:
    for mark in marks.ALL + "\r":  # quicker than one search for them all
        if mark in text:
            text = text.replace(mark, "")
    return text


def _plain(text: str, page: Page) -> str:
    """A rule or a name that is used outside the text. With a hole in it, it is of no use."""
    if not _NOT_PLAIN.search(text):
        return text
    text = "" if marks.HOLE in text else _MARKS.sub("", decode_entities(page.restore(text)))
    return text.replace("-{R|", "").replace("-{", "").replace("}-", "")


def _groups(page: Page, library: Library, variant: str) -> dict[str, Group | None]:
    names = [_plain(name, page) for name in page.groups] if variant in WIKI_VARIANTS else []
    return {name: library.group(name, variant) for name in names}
