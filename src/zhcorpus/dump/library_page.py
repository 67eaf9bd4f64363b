"""A page that the cleaner reads for the sake of others: a template, conversion rules, or an article that they quote."""

from typing import NamedTuple

ARTICLE, MEDIAWIKI, TEMPLATE, MODULE = 0, 8, 10, 828  # These are the namespaces that such pages lie in.


class LibraryPage(NamedTuple):
    title: str  # This is without the namespace.
    namespace: int
    redirect: str | None
    source: str
