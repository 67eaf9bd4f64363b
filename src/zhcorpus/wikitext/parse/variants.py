"""The `-{ }-` markup of a page. Each becomes the text that it shows, marked as finished."""

import re

from zhcorpus.script.markup import RuleChange, read_markup
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.page import Page

_MAX_NESTING = 10  # This is MediaWiki's limit.
_FLAT_MARKUP = re.compile(r"-\{([^{}]*)\}-")
_BRACKETS = re.compile(r"(-\{|\}-)")
_MISSING_DASH = re.compile(r"(-\{(?:[A-Z]\|)?\s*zh[^{}\n]*)\}(?!-)")
# Spaces, punctuation and the signs of lists and tables are never converted, and later steps must still see them.
_LETTER = r"[^\0-\x20\u3000*#:;=|!()，。；：、！？（）《》\U00040000-\U000dffff]"
_WORDS = re.compile(f"{_LETTER}+(?: {_LETTER}+)*")
# A letter or digit that is not the index of a mark.
_WORD_START = re.compile(rf"[^\W_]|[{marks.VERBATIM}{marks.HOLE}]")


def resolve_variants(text: str, page: Page, variant: str) -> str:
    if "{" not in text and "}" not in text:
        return text
    parts = _FLAT_MARKUP.split(text)
    outside = "".join(parts[::2])
    if "{" in outside or "}" in outside:
        parts = _split_outermost(text, page, variant)

    pieces = [parts[0]]
    for body, following in zip(parts[1::2], parts[2::2], strict=True):
        shown = _read(body, page, variant)
        if shown:
            pieces.append(_WORDS.sub(lambda words: page.keep(words[0]), shown))
        elif pieces[-1][-1:].isalpha() and following[:1].isalpha():
            pieces.append(page.keep(""))  # Authors write 软-{}-体 so that it is not read as one word.
        if page.new_targets:
            # The mark goes before the next word, because an otherwise empty line must stay empty.
            word = _WORD_START.search(following)
            if word:
                mark = marks.indexed(marks.CHANGE, len(page.changes))
                page.changes.append(RuleChange(page.new_targets))
                following = following[: word.start()] + mark + following[word.start() :]
                page.new_targets = {}
        pieces.append(following)
    return "".join(pieces)


def _read(body: str, page: Page, variant: str) -> str:
    """Note on the page what the markup changes, and return what it shows."""
    if body.startswith("R|"):  # Our own renderers write this often, so it has a short cut.
        return body[2:]
    markup = read_markup(body, variant)
    if markup.change:
        page.new_targets.update(markup.change.targets)
    if markup.title.strip():
        page.title_in_text = markup.title
    return markup.shown


def _split_outermost(text: str, page: Page, variant: str) -> list[str]:
    """Text and the insides of `-{ }-` in turn, for a page on which markup is nested or left open."""
    tokens = _BRACKETS.split(_MISSING_DASH.sub(r"\1}-", text))
    paired = _paired(tokens)
    parts: list[str] = []
    levels = [[tokens[0]]]  # The pieces of the text, and then those of each markup that is open.
    for i in range(1, len(tokens), 2):
        if i not in paired:
            is_brace_and_minus = tokens[i] == "}-" and "{" in tokens[i - 1][-40:]
            if is_brace_and_minus:
                levels[-1].append("}-")
        elif tokens[i] == "-{":
            levels.append([])
        elif len(levels) > 2:
            inner = _read("".join(levels.pop()), page, variant)
            levels[-1].append(inner)
        else:
            parts += map("".join, levels)
            levels = [[]]
        levels[-1].append(tokens[i + 1])
    return [*parts, "".join(levels[0])]


def _paired(tokens: list[str]) -> set[int]:
    """The brackets, at the odd places of `tokens`, that have a partner and are not nested too deeply."""
    paired: set[int] = set()
    opened: list[int] = []
    for i in range(1, len(tokens), 2):
        if tokens[i] == "-{":
            opened.append(i)
        elif opened:
            start = opened.pop()
            paired.update((start, i))

    depth = 0
    for i in sorted(paired):
        if tokens[i] == "-{":
            depth += 1
        if depth > _MAX_NESTING:
            paired.remove(i)
        if tokens[i] == "}-":
            depth -= 1
    return paired
