"""One use of a template, as its renderer sees it."""

from collections.abc import Callable
from dataclasses import dataclass

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Evidence, Unknown
from zhcorpus.wikitext.expand.nodes import Keyed
from zhcorpus.wikitext.library.store import Library
from zhcorpus.wikitext.losses import Reason
from zhcorpus.wikitext.page import Page


@dataclass(slots=True)
class Origin:
    """A call that stands in the article itself. All that happens inside its template is counted under its name."""

    name: str
    size: int
    page: Page
    library: Library
    dropped: Reason | None = None  # Its template has dropped something for this reason.

    def hole(self, evidence: Evidence = Evidence.SHOWS_WORDS) -> str:
        """What to return when the text cannot be worked out."""
        return self.page.hole(Unknown(self.name, evidence, self.size))

    def error(self) -> str:
        """What to return where the wiki would show an error message."""
        return self.hole(Evidence.WIKI_ERROR)


class Call:
    """An argument is expanded when it is first asked for, so a renderer pays only for those that it shows."""

    __slots__ = ("_expand", "_expanded", "_positional", "name", "origin", "parent", "raw")

    def __init__(self, name: str, arguments: Keyed, expand: Callable[[str], str], origin: Origin) -> None:
        self.name = name
        self.origin = origin
        self.parent: Call | None = None  # A Lua module may also read the arguments of the template that invokes it.
        self.raw, self._positional = arguments
        self._expand = expand
        self._expanded: dict[str, str] = {}

    @property
    def page(self) -> Page:
        return self.origin.page

    def names(self) -> list[str]:
        if self.parent is None:
            return list(self.raw)
        return list(self.parent.raw | self.raw)

    def has(self, key: str) -> bool:
        return key in self.raw or (self.parent is not None and key in self.parent.raw)

    def value(self, key: str) -> str:
        """An argument that is given, as `{{{key}}}` would show it."""
        if key not in self._expanded:
            value = self._expand(self.raw[key])
            is_positional = key.isascii() and key.isdigit() and len(key) < 9 and int(key) <= self._positional
            self._expanded[key] = value if is_positional else value.strip()
        return self._expanded[key]

    def get(self, *keys: str) -> str:
        """The first of these arguments that is not empty."""
        for key in keys:
            value = ""
            if key in self.raw:
                value = self.value(key).strip()
            if not value and self.parent is not None:
                value = self.parent.get(key)
            if value:
                return value
        return ""

    def positional(self) -> list[str]:
        """Arguments 1, 2 and so on up to the first that is missing, empty ones too."""
        values: list[str] = []
        while self.has(str(len(values) + 1)):
            values.append(self.get(str(len(values) + 1)))
        return values

    def hole(self) -> str:
        return self.origin.hole()


Renderer = Callable[[Call], str]

_MARKS = {
    Reason.TAG: marks.NOTHING,
    Reason.NOTE: marks.NOTHING,
    Reason.TABLE: marks.TABLE,
    Reason.CAPTION: marks.PICTURE,
}


class Dropped:
    """The renderer of a template that is no part of the prose. The expander counts it, and reads no argument."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason
        self.mark = _MARKS.get(reason, marks.GAP)

    def __call__(self, _: Call) -> str:
        return self.mark


def silent(_: Call) -> str:
    """The renderer of a template that shows nothing, such as an anchor."""
    return ""
