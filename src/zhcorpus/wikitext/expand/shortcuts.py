"""Text that is dropped before its templates are expanded, and the little of it that still counts."""

import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.expand.scanner import split_calls
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.parse.tables.resolve import dropped_table, table_attributes, why_not_prose
from zhcorpus.wikitext.parse.tables.syntax import has_heading, split_tables
from zhcorpus.wikitext.parse.variants import rules_in

_NOTE_TA = re.compile(r"\{\{\s*(?i:noteta|ta\s*\||#invoke:\s*noteta|全文字[词詞][转轉][换換])")
_MAX_CALLS = 10
_MAX_LENGTH = 20_000
_AS_WRITTEN = str.maketrans({marks.PIPE: "|", marks.EQUALS: "="})


def has_side_effect(wikitext: str) -> bool:
    """Whether it changes the page around it, even from inside a box."""
    return "__DISAMBIG__" in wikitext or bool(rules_in(wikitext) or _NOTE_TA.search(wikitext))


def side_effects_in(dropped: str) -> str:
    """The NoteTA calls and the conversion rules in wikitext that is being dropped."""
    return _note_ta_calls(dropped) + rules_in(dropped)


def _note_ta_calls(text: str) -> str:
    calls: list[str] = []
    for found in _NOTE_TA.finditer(text):
        call = split_calls(text[found.start() : found.start() + _MAX_LENGTH], in_template=True)[1]
        calls.append("{{" + call.translate(_AS_WRITTEN) + "}}")
        if len(calls) == _MAX_CALLS:
            break
    return "".join(calls)


def drop_data_tables(text: str, page: Page) -> str:
    """Drop the tables that are plainly no prose, so that the templates in their cells cost nothing.

    The parser would drop them anyway. It deals with all that are not so plain.
    """
    if "{|" not in text:
        return text
    parts = split_tables("\n" + text, unclosed_too=False)
    for i in range(1, len(parts), 2):
        source = parts[i]
        why = why_not_prose(table_attributes(source))
        may_be_closed_by_a_template = "}}\n\n" in source or has_heading(source)
        if why and not may_be_closed_by_a_template:
            parts[i - 1] = parts[i - 1].rstrip(":")
            parts[i] = dropped_table(source, why, page) + _note_ta_calls(source)
    return "".join(parts)[1:]
