"""What still counts of text that is dropped: it may change how the rest of the page is converted."""

import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.preprocess.scanner import split_calls

_NOTE_TA = re.compile(r"\{\{\s*(?i:noteta|ta\s*\||#invoke:\s*noteta|全文字[词詞][转轉][换換])")
_RULE_MARKUP = re.compile(r"-\{([HAT-])\|([^{}]*)\}-")
DISAMBIGUATION = "__DISAMBIG__"
_MAY_BE_A_RULE = re.compile(r"-\{(?:[HAT-]\||\{)")
_MAX_CALLS = 10
_MAX_LENGTH = 20_000
_AS_WRITTEN = str.maketrans({marks.PIPE: "|", marks.EQUALS: "="})


def has_side_effect(wikitext: str) -> bool:
    """Whether it may change the page around it, even from inside a box."""
    return bool(_NOTE_TA.search(wikitext) or _MAY_BE_A_RULE.search(wikitext)) or DISAMBIGUATION in wikitext


def side_effects_in(dropped: str) -> str:
    """The NoteTA calls, the conversion rules and the switch `__DISAMBIG__` in wikitext that is being dropped."""
    if not has_side_effect(dropped):
        return ""
    return _note_ta_calls(dropped) + rules_in(dropped) + DISAMBIGUATION * (DISAMBIGUATION in dropped)


def _note_ta_calls(text: str) -> str:
    calls: list[str] = []
    for found in _NOTE_TA.finditer(text):
        call = split_calls(text[found.start() : found.start() + _MAX_LENGTH])[1]
        calls.append("{{" + call.translate(_AS_WRITTEN) + "}}")
        if len(calls) == _MAX_CALLS:
            break
    return "".join(calls)


def rules_in(dropped: str) -> str:
    """The conversion rules in text that is being dropped, as markup that shows nothing. They hold all the same."""
    if "-{" not in dropped:
        return ""
    return "".join(f"-{{{flag.replace('A', 'H')}|{rule}}}-" for flag, rule in _RULE_MARKUP.findall(dropped))
