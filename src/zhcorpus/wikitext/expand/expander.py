"""Stage 3: templates, parser functions and prefixed links become the text that they show."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Evidence
from zhcorpus.wikitext.expand.brackets import NEEDS_SCAN, split_calls
from zhcorpus.wikitext.expand.call import Call, Renderer
from zhcorpus.wikitext.expand.functions import Arguments, Function, parser_function
from zhcorpus.wikitext.expand.library import Library
from zhcorpus.wikitext.expand.links import hidden_link, shown_target
from zhcorpus.wikitext.expand.tags import strip_extensions
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.renderers.registry import block, known_renderer, page_name, silent

MAX_DEPTH = 24  # calls within calls; prose seldom passes 6
MAX_RESULT = 5_000  # characters that one of the dump's templates may add to a sentence
PAGE_BUDGET = 1_000_000  # characters of the dump's templates that one page may expand
_MAX_NAME = 255  # MediaWiki's limit on a title

_NOT_A_NAME = re.compile(r"[{}\[\]<>\n\0-\x0e]")
_BLOCK = re.compile(rf"<(?:div|tr|td)\b|^\s*[=|]|{marks.GAP}", re.M)
_BLANK = " " + marks.GAP + marks.IMAGE + marks.BREAK


@lru_cache(maxsize=1 << 16)
def _identify(head: str) -> tuple[str, Function | None, Renderer | None]:
    """A call's name with its parser function or renderer. For a function, `head` ends at the colon."""
    name = page_name(head)
    function = parser_function(name)
    return name, function, None if function else known_renderer(name)


@lru_cache(maxsize=1 << 12)
def _fixed(head: str) -> str | None:
    """What a call shows whatever its arguments are. Most calls are notes, citations and boxes, and end here."""
    renderer = None if head[:1] == marks.PARAMETER or ":" in head else _identify(head)[2]
    return "" if renderer is silent else marks.GAP if renderer is block else None


def _is_alone(article: Sequence[str], at: int) -> bool:
    """Whether the call at `article[at]` has its line to itself, but for tags and other dropped calls."""
    before = "".join(part[-20:] for part in article[max(at - 8, 0) : at]).rstrip(_BLANK)
    return bool(article) and before[-1:] in "\n>" and article[at + 1][:20].lstrip(_BLANK)[:1] in "\n<"


class Expander:
    """Works from the outside in, so that nothing inside an infobox or a note is ever looked at."""

    def __init__(self, page: Page, library: Library) -> None:
        self._page, self._library = page, library
        self._budget = PAGE_BUDGET

    def article(self, text: str) -> str:
        parts = split_calls(text)
        for i in range(1, len(parts), 2):
            if parts[i][:1] == marks.LINK:
                target, _, label = parts[i].partition(marks.PIPE)
                parts[i] = self._link(target[1:], label, None, 1)
                continue
            fixed = _fixed(parts[i][:_MAX_NAME].partition(marks.PIPE)[0])
            parts[i] = self._call(parts[i], None, 1, parts, i) if fixed is None else fixed
        return "".join(parts)

    def _text(self, frame: Call | None, depth: int, text: str) -> str:
        """`frame` holds the arguments of the dump's template that `text` is part of."""
        if not NEEDS_SCAN.search(text):
            return text
        parts = split_calls(text, in_template=frame is not None)
        for i in range(1, len(parts), 2):
            parts[i] = self._call(parts[i], frame, depth + 1)
        return "".join(parts)

    def _call(self, call: str, frame: Call | None, depth: int, article: Sequence[str] = (), at: int = 0) -> str:
        """A call at the top level comes with the parts of the article, and its place among them."""
        if depth > MAX_DEPTH:
            return self._page.hole("(nested too deeply)")
        head, pipe, rest = call.partition(marks.PIPE)
        if head[:1] == marks.LINK:
            return self._link(head[1:], rest, frame, depth)
        if head[:1] == marks.PARAMETER:
            return self._parameter(head[1:], rest.partition(marks.PIPE)[0] if pipe else None, frame, depth)
        word, colon, first = head.partition(":")
        name, function, renderer = _identify(word[:_MAX_NAME] + colon)
        expand = partial(self._text, frame, depth)
        if function is None and (colon or "{" in head):
            head = expand(head)
            word, colon, first = page_name(head).partition(":")
            name, function, renderer = _identify(word[:_MAX_NAME] + colon)
            if function is None:
                name, function, renderer = _identify(head[:_MAX_NAME])
        arguments = rest.split(marks.PIPE) if pipe else []
        if function:
            shown = function(Arguments(name, [first, *arguments], expand, self._page))
            return marks.GAP if shown[:1] == marks.HOLE and _is_alone(article, at) else shown
        if _NOT_A_NAME.search(name):  # such as the set {{1,2},{3}}
            return "{{" + head + "}}" if "}" in head else self._page.hole("(computed name)")
        use = Call(name, arguments, expand, self._page)
        return (
            renderer(use)
            if renderer
            else self._unknown(use, depth, "\n" + marks.PIPE in call or _is_alone(article, at))
        )

    def _link(self, target: str, label: str, frame: Call | None, depth: int) -> str:
        if "{" in target or "[" in target:
            target, _, piped = self._text(frame, depth, target).partition("|")
            label = piped or label
        hidden = hidden_link(target, self._page, self._library.namespaces)
        if hidden is not None:
            return hidden
        return self._text(frame, depth, label.replace(marks.PIPE, "|")) or shown_target(target)

    def _parameter(self, name: str, default: str | None, frame: Call | None, depth: int) -> str:
        name = self._text(frame, depth, name).strip()
        if frame is None or name not in frame.raw:
            return "" if default is None else self._text(frame, depth, default)
        value = frame.unstripped(name)
        self._budget -= len(value)
        return value if self._budget > 0 else frame.hole()

    def _unknown(self, call: Call, depth: int, alone: bool) -> str:
        """A template that is not in our tables. The dump may lead to one that is, or hold plain text for it."""
        source = None
        for name, source in self._library.follow(call.name):  # noqa: B007
            if renderer := known_renderer(name):
                call.name = name
                return renderer(call)
        if alone:
            return marks.GAP
        evidence = Evidence.HAS_ARGUMENTS if "1" in call.raw else Evidence.NAME_ONLY
        if source is None or self._budget < len(source):
            return self._page.hole(call.name, evidence)
        self._budget -= len(source) + 100
        shown = self._text(call, depth, strip_extensions(source, self._page))
        if _BLOCK.search(shown):
            return marks.GAP
        inner = [self._page.holes[marks.index_of(index)] for index in marks.A_HOLE.findall(shown)]
        if len(shown) > MAX_RESULT or any(hole.evidence is Evidence.SHOWS_WORDS for hole in inner):
            return self._page.hole(call.name)
        return self._page.hole(call.name, evidence) if inner else shown.strip("\n")
