"""Mending text in which a template's words are not known. The gentlest rule that leaves true text is used."""

import re

from zhcorpus.wikitext.document import Document, Evidence, Prose, Text, Unknown, first_unknown, merged, plain
from zhcorpus.wikitext.losses import Losses
from zhcorpus.wikitext.names import without_qualifier
from zhcorpus.wikitext.prune import grammar
from zhcorpus.wikitext.prune.clauses import ClauseDropper

_PARENT = re.compile("(?:[下所管][辖轄]|下[属屬]|境[内內])的(?=一)")
_AFTER_AN_ITEM = tuple("、等，。；）")
_LAST_JOINERS = ("和", "与", "與", "及", "以及")
_BEFORE_AN_ITEM = ("", "：", "（")
_SUMS_UP = re.compile("等?[0-9两兩二三四五六七八九十]")


def mend_holes(document: Document) -> None:
    if not document.has_unknowns:
        return
    topic = without_qualifier(document.title)
    broken = [text for text in document.texts() if first_unknown(text)]
    _name_the_subject(document, topic)
    cells = {id(text) for text in document.cells()}
    for text in broken:
        text[:] = _mended(text, document.losses, topic, is_cell=id(text) in cells)


def _name_the_subject(document: Document, topic: str) -> None:
    """If an unknown template opens the lead, the title takes its place."""
    text = next((block.text for block in document.sections[0].blocks if isinstance(block, Prose)), [])
    if not topic or not text:
        return
    at = 1 if text[0] == "《" else 0
    rest = plain(text[at + 1 :]).removeprefix("》").lstrip()
    goes_on = rest.startswith(("（", "(", "，")) or grammar.lacks_subject(rest)
    if goes_on and isinstance(text[at], Unknown):
        text[at] = topic


def _mended(text: Text, losses: Losses, topic: str, is_cell: bool) -> Text:
    mended: Text = []
    follows_a_loss = False
    for line in _lines(text):
        if follows_a_loss and plain(line).startswith(("（", "(")):  # This only adds something to the lost line.
            continue
        line = merged(_without_tags(line, is_cell))
        line = merged(_without_list_items(_without_parents(line)))
        if first_unknown(line):
            line = merged(ClauseDropper(losses, topic).without_holes(line))
        follows_a_loss = not plain(line)
        if not follows_a_loss:
            mended += "\n", *line
    return merged(mended[1:])


def _lines(text: Text) -> list[Text]:
    lines: list[Text] = [[]]
    for part in text:
        if isinstance(part, str):
            first, *others = part.split("\n")
            lines[-1].append(first)
            lines += [[other] for other in others]
        else:
            lines[-1].append(part)
    return lines


def _without_tags(line: Text, is_cell: bool) -> Text:
    """A cell is no sentence, so its grammar tells nothing. There, a template that runs into words is part of them."""
    kept = []
    for at, part in enumerate(line):
        if isinstance(part, Unknown):
            before = plain(line[max(at - 6, 0) : at])[-12:].rstrip()
            after = plain(line[at + 1 : at + 7])[:12]
            is_part_of_a_value = is_cell and after[:1].isalnum() and part.evidence is not Evidence.PERHAPS_A_TAG
            if not is_part_of_a_value and _is_a_tag(part, before, after.lstrip()):
                continue
        kept.append(part)
    return kept


def _is_a_tag(hole: Unknown, before: str, after: str) -> bool:
    """An unknown template may be a mere tag or icon. Its neighbours tell whether words are missing."""
    if hole.evidence in (Evidence.SHOWS_WORDS, Evidence.WIKI_ERROR):
        return False
    if grammar.leads_on(before) or grammar.needs_words_before(after):
        return False
    if not before or before[-1] in "。！？；.!?":  # A note stands after a full stop, but no comma can follow it there.
        return not after.startswith(("，", "、", "（", "：", ","))
    if after[:1] in "，。；！？：（）(),.;":
        return hole.evidence is Evidence.PERHAPS_A_TAG or before[-1] in "）》”」』)"
    return False


def _without_parents(line: Text) -> Text:
    """Without the unknown place, 是某地下辖的一个乡 is still true as 是一个乡."""
    line = ["", *line, ""]
    for at in range(1, len(line) - 1):
        before, after = line[at - 1], line[at + 1]
        if isinstance(line[at], Unknown) and isinstance(before, str) and isinstance(after, str):
            parent = _PARENT.match(after)
            if parent and before.endswith(("是", "为", "為")):
                line[at : at + 2] = "", after[parent.end() :]
    return line


def _without_list_items(line: Text) -> Text:
    """An unknown item of a list such as 甲、乙、丙 goes alone, unless the sentence counts the items."""
    line = ["", *line, ""]
    for at in range(1, len(line) - 1):
        before, after = line[at - 1], line[at + 1]
        if not isinstance(line[at], Unknown) or not isinstance(before, str) or not isinstance(after, str):
            continue
        if _SUMS_UP.match(after):
            continue
        ends_the_line = at == len(line) - 2
        if before.endswith("、") and (ends_the_line or after.startswith(_AFTER_AN_ITEM + _LAST_JOINERS)):
            line[at - 1 : at + 1] = before[:-1], ""
        elif after.startswith("、") and (before[-1:] in _BEFORE_AN_ITEM or grammar.leads_on(before)):
            line[at : at + 2] = "", after[1:]
    return line
