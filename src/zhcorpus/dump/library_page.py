"""A page that the cleaner reads besides the articles: a template, a conversion group or a conversion table."""

from typing import NamedTuple

MEDIAWIKI, TEMPLATE, MODULE = 8, 10, 828  # These are the namespaces that such pages lie in.


class LibraryPage(NamedTuple):
    title: str  # This is without the namespace.
    namespace: int
    redirect: str | None
    source: str
