"""Links become their labels. Files, categories and links to other languages show no words where they stand."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.namespaces import CATEGORY, FILE, PREFIXES, UNSEEN
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.parse.icons import file_link
from zhcorpus.wikitext.parse.link_scanner import split_links

_MAX_NESTING = 4
_HAS_MARKUP = re.compile(r"[\[\]'\xa0\u200b-\u200f]")


def resolve_links(text: str, page: Page, namespaces: Mapping[str, int], depth: int = 0) -> str:
    """Replace each link by what it shows. `namespaces` are the wiki's own names for them, in lower case."""
    parts = split_links(text)
    for i in range(1, len(parts), 2):
        target, _, label = parts[i].partition(marks.PIPE)
        shown = _without_words(target, label, page, namespaces)
        if shown is None:
            shown = label or _shown_target(target)
            if label and depth < _MAX_NESTING and _HAS_MARKUP.search(label):
                shown = resolve_links(label, page, namespaces, depth + 1)
        parts[i] = shown
    return "".join(parts)


def _without_words(target: str, label: str, page: Page, namespaces: Mapping[str, int]) -> str | None:
    """What a link leaves in the text if it shows no words there. For any other link, None."""
    prefix, colon, name = target.partition(":")
    if not colon:
        return None
    prefix = prefix.strip().lower()
    namespace = PREFIXES.get(prefix) or namespaces.get(prefix)
    if namespace == CATEGORY:
        page.categories.append(name)
        return ""
    if namespace == FILE:
        return file_link(name, label, page)
    if namespace == UNSEEN:
        return ""
    return None


def _shown_target(target: str) -> str:
    if "[" in target or "]" in target:  # This is no title, but a matrix such as [[1,2],[3,4]].
        return f"[[{target}]]"
    target = target.strip().removeprefix(":")
    if "%" in target:
        decoded = unquote(target)
        if "\ufffd" not in decoded and decoded.isprintable():
            return decoded
    return target
