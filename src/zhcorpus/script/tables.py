"""Reading the wiki's `MediaWiki:Conversiontable/*` pages, whose rules hold on every page.

They are lines such as `*霧燈草=>夜明草; // a remark` between `-{` and `}-`.
"""

import re
from collections.abc import Iterator

from zhcorpus.script.rules import MAX_SOURCE, holds_markup

_BLOCK = re.compile(r"-\{(.*?)(?:\}-|\Z)", re.S)
_SPACE_OR_QUOTE = " \t\r\xa0\u3000'\""


def read_table(page: str) -> tuple[dict[str, str], list[str]]:
    """What the page replaces, and those of its entries that are no rules. Only text within `-{ }-` counts."""
    replacements, unread = {}, []
    for entry in _entries(page):
        source, arrow, target = (part.strip(_SPACE_OR_QUOTE) for part in entry.lstrip("*#").partition("=>"))
        if source and arrow and len(source) <= MAX_SOURCE and not holds_markup(target):
            replacements[source] = target
        else:
            unread.append(entry)
    return replacements, unread


def _entries(page: str) -> Iterator[str]:
    for block in _BLOCK.findall(page):
        for line in block.splitlines():
            for entry in line.partition("//")[0].split(";"):
                if entry.strip():
                    yield entry.strip()
