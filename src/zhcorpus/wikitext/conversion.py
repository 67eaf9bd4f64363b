"""Putting documents into one script: their text, their titles and their categories."""

from itertools import islice

from zhcorpus.script.markup import RuleChange, title_from_rule
from zhcorpus.script.page import PageConverter, RuleSet
from zhcorpus.script.variants import WIKI_VARIANTS
from zhcorpus.wikitext.document import Document, Text, plain
from zhcorpus.wikitext.library.store import Library


def convert_documents(documents: list[Document], variant: str, library: Library) -> None:
    for document in documents:
        if document.rules.converts_text:
            _convert_document(document, variant, library)
    categories = convert_names([document.categories for document in documents], variant, library)
    for document, names in zip(documents, categories, strict=True):
        document.categories = names


def _convert_document(document: Document, variant: str, library: Library) -> None:
    rules = document.rules
    page = PageConverter(variant, [*library.site_tables(variant), *_groups(document, variant, library)], rules.own)
    title: Text = [document.title]
    _convert_texts([*document.texts(), title], page)  # The title comes last, so that every rule holds for it.
    if rules.converts_title:
        document.title = title_from_rule(rules.title, variant) or plain(title)


def convert_names(lists: list[list[str]], variant: str, library: Library) -> list[list[str]]:
    """For the names of other pages, such as categories, for which no page's own rules hold.

    All the lists are converted in one call, and doubles are removed within each.
    """
    lines = [[name] for names in lists for name in names]
    if not lines:
        return lists
    converted = iter(PageConverter(variant, library.site_tables(variant)).convert(lines))
    return [list(dict.fromkeys(islice(converted, len(names)))) for names in lists]


def _groups(document: Document, variant: str, library: Library) -> list[RuleSet]:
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
