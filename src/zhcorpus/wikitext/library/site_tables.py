"""Which of the pages `MediaWiki:Conversiontable/*` hold for a variant."""

import re
from collections.abc import Mapping

from zhcorpus.script.tables import read_table

PREFIX = "Conversiontable/"
_SCRIPT_OF = {"zh-cn": "zh-hans", "zh-tw": "zh-hant", "zh-hk": "zh-hant"}
_LINK = re.compile(rf"\[\[\s*MediaWiki:({PREFIX}[^\[\]|]+)")


def site_rules(pages: Mapping[str, str], variant: str) -> dict[str, str]:
    """`pages` are texts by their titles, without the namespace. A region's table wins over that of its script."""
    rules: dict[str, str] = {}
    for code in _SCRIPT_OF.get(variant), variant:
        for title in _linked_from(f"{PREFIX}{code}", pages):
            rules |= read_table(pages[title])[0]
    return rules


def _linked_from(root: str, pages: Mapping[str, str]) -> list[str]:
    """A table's page, and then the subpages that it links to, directly or not. MediaWiki reads no others."""
    titles = [root] if root in pages else []
    for title in titles:
        for link in map(str.strip, _LINK.findall(pages[title])):
            if link.startswith(f"{root}/") and link in pages and link not in titles:
                titles.append(link)
    return titles
