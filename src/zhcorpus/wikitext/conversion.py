"""Putting a document into one script: its text, its title and its categories."""

from zhcorpus.script.markup import RuleChange, ruled_title
from zhcorpus.script.page import Group, PageConverter
from zhcorpus.script.variants import WIKI_VARIANTS
from zhcorpus.wikitext.document import Document, Text, plain
from zhcorpus.wikitext.library.store import Library


def convert_document(document: Document, variant: str, library: Library) -> None:
    rules = document.rules
    if rules.converts_text:
        page = PageConverter(variant, [*library.site_tables(variant), *_groups(document, variant, library)], rules.own)
        title: Text = [document.title]
        _convert_texts([*document.texts(), title], page)  # The title comes last, so that every rule holds for it.
        if rules.converts_title:
            document.title = ruled_title(rules.title, variant) or plain(title)
    document.categories = convert_names(document.categories, variant, library)


def convert_names(names: list[str], variant: str, library: Library) -> list[str]:
    """For the names of other pages, such as categories, for which no rule of this page holds. Doubles are removed."""
    if not names:
        return []
    converted = PageConverter(variant, library.site_tables(variant)).convert([[name] for name in names])
    return list(dict.fromkeys(converted))


def _groups(document: Document, variant: str, library: Library) -> list[Group]:
    if variant not in WIKI_VARIANTS:
        return []
    groups = []
    for name in dict.fromkeys(document.rules.groups):
        group = library.group(name, variant)
        if group is None:
            document.losses.missing_groups.append(name)
        else:
            groups.append(group)
    return groups


def _convert_texts(texts: list[Text], page: PageConverter) -> None:
    lines: list[list[str]] = []
    places = []  # Each piece goes back to where it came from: a text, and an index in it.
    changes = []
    for text in texts:
        if len(text) == 1 and isinstance(text[0], str):
            lines.append([text[0]])
            places.append((text, 0))
            continue
        line = []
        for index, part in enumerate(text):
            if isinstance(part, str):
                line.append(part)
                places.append((text, index))
            elif isinstance(part, RuleChange):
                changes.append((len(places), part))
        if line:
            lines.append(line)
    for (text, index), piece in zip(places, page.convert(lines, changes), strict=True):
        text[index] = piece
