"""Putting a document into one script: its text, its title and its categories."""

from collections.abc import Callable

from zhcorpus.script.converters import converter
from zhcorpus.script.markup import RuleChange, ruled_title
from zhcorpus.script.page import Group, PageConverter
from zhcorpus.script.variants import WIKI_VARIANTS
from zhcorpus.wikitext.document import Document, Text, plain

FindGroup = Callable[[str, str], Group | None]  # It takes a group's name and a variant.


def convert_document(document: Document, variant: str, find_group: FindGroup) -> None:
    page = PageConverter(variant, _groups(document, variant, find_group), document.rules.own)
    title: Text = [document.title]
    _convert_texts([*document.texts(), title], page)  # The title comes last, so that every rule holds for it.
    document.title = ruled_title(document.rules.title, variant) or plain(title)
    if document.categories:
        names = converter(variant)("|".join(document.categories)).split("|")
        document.categories = list(dict.fromkeys(names))


def _groups(document: Document, variant: str, find_group: FindGroup) -> list[Group]:
    if variant not in WIKI_VARIANTS:
        return []
    groups = []
    for name in dict.fromkeys(document.rules.groups):
        group = find_group(name, variant)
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
