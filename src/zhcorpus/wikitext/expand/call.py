"""One use of a template, as its renderer sees it."""

from collections.abc import Callable, Iterator

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.page import Page


class Call:
    """Arguments are expanded when first asked for, so a renderer pays only for those that it shows."""

    __slots__ = ("_expanded", "expand", "name", "page", "raw")

    def __init__(self, name: str, arguments: list[str], expand: Callable[[str], str], page: Page) -> None:
        self.name, self.expand, self.page = name, expand, page
        self.raw: dict[str, str] = {}
        self._expanded: dict[str, str] = {}
        position = 0
        for argument in arguments:
            if marks.EQUALS in argument:
                key, _, value = argument.partition(marks.EQUALS)
                self.raw[key.strip()] = value.strip()
            else:
                position += 1
                self.raw[str(position)] = argument

    def unstripped(self, key: str) -> str:
        if key not in self._expanded:
            self._expanded[key] = self.expand(self.raw[key])
        return self._expanded[key]

    def get(self, *keys: str) -> str:
        """The first of these arguments that is not empty."""
        for key in keys:
            if key in self.raw and (value := self.unstripped(key).strip()):
                return value
        return ""

    def positional(self) -> list[str]:
        """Arguments 1, 2, ... up to the first that is missing, empty ones too."""
        return [self.get(key) for key in self._positions()]

    def _positions(self) -> Iterator[str]:
        position = 1
        while str(position) in self.raw:
            yield str(position)
            position += 1

    def hole(self) -> str:
        """What to return when the text cannot be worked out."""
        return self.page.hole(self.name)


Renderer = Callable[[Call], str]
