"""How the wiki spells the name of a page."""

import re

_QUALIFIER = re.compile(r" \([^()]*\)$")
MAX_NAME = 255  # This is MediaWiki's limit on a title.


def spaced(name: str) -> str:
    """In a name, an underscore is a space, and several spaces are one."""
    return " ".join(name.replace("_", " ").split())


def normal_title(title: str) -> str:
    """A title has single spaces, no marks of direction, and a capital first."""
    title = spaced(title.replace("\u200e", "").replace("\u200f", ""))
    return title[:1].upper() + title[1:]


def without_qualifier(title: str) -> str:
    """The page 奥维尔 (市镇) is about 奥维尔."""
    return _QUALIFIER.sub("", title)
