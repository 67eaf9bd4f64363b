"""Templates and parser functions become the wikitext that they stand for, as in MediaWiki.

It works from the outside in, so that nothing inside a box or a note is ever expanded.
"""

import re
from dataclasses import dataclass
from functools import lru_cache, partial

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Evidence, Unknown
from zhcorpus.wikitext.expand import functions
from zhcorpus.wikitext.expand.arguments import Arguments
from zhcorpus.wikitext.expand.templates import Template, Templates
from zhcorpus.wikitext.lua.modules import find_module
from zhcorpus.wikitext.names import MAX_NAME, template_name, without_prefix
from zhcorpus.wikitext.page import BoxName, Page
from zhcorpus.wikitext.preprocess.nodes import Keyed, Node, keyed, parts_of
from zhcorpus.wikitext.preprocess.scanner import split_calls
from zhcorpus.wikitext.preprocess.side_effects import side_effects_in
from zhcorpus.wikitext.preprocess.tables import drop_data_tables
from zhcorpus.wikitext.preprocess.tags import strip_tags
from zhcorpus.wikitext.renderers.call import Call, Dropped, Origin

# Beyond any of these limits, a call is unknown. They keep the time and memory of a page linear in its length.
MAX_DEPTH = 80
MAX_STEPS = 1_000_000  # A step is one call or parameter, or the scanning of a few characters.
MAX_GROWTH = 4_000_000  # All of a page's calls together may add this many characters.
_CHARACTERS_A_STEP = 10

_NOT_A_NAME = re.compile(rf"[{{}}\[\]<>\0-\x11{marks.NUMBERED_CLASS}]")
_STARTS_A_BLOCK = ("*", "#", ":", ";", "{|")
_NO_WORDS = re.compile(rf"<[^<>]*>|\[\[{marks.RESERVED}[^\[\]]*\]\]|-\{{[HT-]\|[^{{}}]*\}}-|__[A-Z]+__|\W")
_AN_INFOBOX = re.compile(r"(?:\{\||<table)[^\n>]{0,300}(?:info|geo|taxo)box")
_A_ROW = re.compile(r"\n[|!]|<t[rdh]")
_DATES_OF_A_TAG = frozenset(("time", "date", "reason"))
_ALL_FUNCTIONS = functions.FUNCTIONS | functions.WORDS


def expand(wikitext: str, page: Page, templates: Templates) -> str:
    text = strip_tags(wikitext, page)
    if not page.is_whole:
        text = drop_data_tables(text, page)
    return _Expander(page, templates).article(text)


@dataclass(slots=True)
class _Frame:
    """A template of the dump that is being expanded. Text of the article itself has no frame."""

    template: Template
    call: Call
    caller: "_Frame | None"


@lru_cache(maxsize=1 << 14)
def _identify(word: str, has_colon: bool, has_arguments: bool) -> tuple[str | None, str | None]:
    """The name of the function that a call starts with. And, if `word` is its whole name, that of its template."""
    function = functions.function_name(word, has_colon, has_arguments)
    if function or has_colon or "{" in word:
        return function, None
    name = template_name(word)
    if _NOT_A_NAME.search(name):
        return None, None
    return None, name


class _Expander:
    def __init__(self, page: Page, templates: Templates) -> None:
        self._page = page
        self._templates = templates
        self._depth = 0
        self._steps_left = MAX_STEPS
        self._growth_left = MAX_GROWTH

    def article(self, text: str) -> str:
        parts = split_calls(text)
        for i in range(1, len(parts), 2):
            # Most of an article's calls are boxes and notes, and their name is all that we need to read.
            call = parts[i]
            head, pipe, _ = call.partition(marks.PIPE)
            name = len(head) < MAX_NAME and _identify(head, ":" in head, bool(pipe))[1]
            dropped = name and self._templates[name].dropped
            if name and dropped:
                self._page.losses.add(dropped.reason, name, call)
                parts[i] = dropped.mark
                if "{" in call:
                    parts[i] += self._side_effects(call, None)
            else:
                parts[i] = self._node(Node(call), None, parts[i - 1].endswith("\n"))
                if self._page.is_whole and name and _AN_INFOBOX.search(parts[i]):
                    parts[i] = self._page.place(BoxName(name)) + "\n" + parts[i]
        return "".join(parts)

    def _text(self, frame: _Frame | None, text: str) -> str:
        if "{{" not in text:
            return text
        if self._depth >= MAX_DEPTH or self._steps_left < 0:
            return self._too_much(frame)
        if frame:
            parts = frame.template.parts(text)
        else:
            self._steps_left -= len(text) // _CHARACTERS_A_STEP
            parts = parts_of(text, in_template=False)

        self._depth += 1
        pieces = [""]
        for part in parts:
            if isinstance(part, str):
                pieces.append(part)
            else:
                pieces.append(self._node(part, frame, pieces[-1].endswith("\n")))
        self._depth -= 1
        return "".join(pieces)

    def _node(self, node: Node, frame: _Frame | None, starts_line: bool) -> str:
        self._steps_left -= 1
        if node.is_parameter:
            shown = self._parameter(node, frame)
        else:
            shown = self._call(node, frame, starts_line)
        if len(shown) > len(node.source):
            self._growth_left -= len(shown) - len(node.source)
            if self._growth_left < 0:
                return self._too_much(frame)
        return shown

    def _too_much(self, frame: _Frame | None) -> str:
        if frame:
            return frame.call.hole()
        return self._page.hole(Unknown("(too much to expand)", Evidence.SHOWS_WORDS))

    def _parameter(self, node: Node, frame: _Frame | None) -> str:
        if frame:
            key = self._text(frame, node.head).strip()
            if key in frame.call.raw:
                return frame.call.value(key)
        if node.arguments:
            return self._text(frame, node.arguments[0])
        if frame:
            return frame.call.origin.error()  # The wiki shows the parameter with its braces.
        return ""

    def _call(self, node: Node, frame: _Frame | None, starts_line: bool) -> str:
        has_arguments = bool(node.arguments)
        word, colon, first = node.head.partition(":")
        function, name = _identify(word[:MAX_NAME], bool(colon), has_arguments)
        if function is None and name is None:  # The name is computed, or has a prefix such as `Template:`.
            head = without_prefix(self._text(frame, node.head))
            word, colon, first = head.partition(":")
            function = _identify(word[:MAX_NAME], bool(colon), has_arguments)[0]
            name = template_name(head[:MAX_NAME])
            if function is None and _NOT_A_NAME.search(name):
                return self._not_a_call(head, node, frame)

        if frame:
            origin = frame.call.origin
        else:
            origin = Origin(function or name or "", node.source, self._page, self._templates.library)
        if function:
            shown = self._function(function, first, node, frame, origin)
        else:
            shown = self._template(self._templates[name or ""], node, frame, origin)
        if origin.dropped and not frame:
            shown = self._counted(shown, origin)
        if shown.startswith(_STARTS_A_BLOCK) and not starts_line:
            return "\n" + shown  # MediaWiki does this too, so that a template can give a list or a table.
        return shown

    def _not_a_call(self, head: str, node: Node, frame: _Frame | None) -> str:
        if frame:
            return frame.call.hole()
        if "}" in head:  # An example is the set {{1,2},{3}}.
            return "{{" + head + "}}"
        return self._page.hole(Unknown("(computed name)", Evidence.SHOWS_WORDS, node.source))

    def _counted(self, shown: str, origin: Origin) -> str:
        """Count what a call in the article has dropped inside its template."""
        assert origin.dropped
        if _NO_WORDS.sub("", shown):
            self._page.losses.add(origin.dropped, origin.name, "")
            return shown
        self._page.losses.add(origin.dropped, origin.name, origin.source)
        return marks.A_HOLE.sub("", shown)  # Lua beside a box only sorts the page into categories.

    def _function(self, name: str, first: str, node: Node, frame: _Frame | None, origin: Origin) -> str:
        if name == functions.INVOKE:
            return self._module(self._text(frame, first).strip(), node, frame, origin)
        if name == functions.HELD and frame:
            return self._page.hold(frame.template.held[int(first)])
        return _ALL_FUNCTIONS[name](Arguments(first, node, partial(self._text, frame), origin))

    def _module(self, name: str, node: Node, frame: _Frame | None, origin: Origin) -> str:
        if not frame:
            origin.name = f"{functions.INVOKE}:{marks.ANY.sub('', name)}"
        function = self._text(frame, node.arguments[0]).strip() if node.arguments else ""
        module = find_module(name, function, origin.library.is_in_chinese)
        if module is None and frame and frame.template.is_afterthought(node):
            return origin.hole(Evidence.PERHAPS_A_TAG)
        if module is None:
            return origin.hole(Evidence.PROBABLY_WORDS)
        renderer = module.renderer
        if isinstance(renderer, Dropped):
            if not (self._page.is_whole and renderer.in_full):
                return self._dropped(renderer, node, frame, origin)
            renderer = renderer.in_full
        call = Call(function, self._with_keys(keyed(node.arguments[1:]), frame), partial(self._text, frame), origin)
        if frame and module.reads_parent:
            call.parent = frame.call
        return renderer(call)

    def _template(self, template: Template, node: Node, frame: _Frame | None, origin: Origin) -> str:
        if template.dropped:
            return self._dropped(template.dropped, node, frame, origin)
        call = Call(template.name, self._with_keys(node.keyed, frame), partial(self._text, frame), origin)
        call.caller = frame.call if frame else None
        if template.source is None:
            if template.renderer:
                return template.renderer(call)
            return origin.hole(Evidence.PROBABLY_WORDS if frame else _evidence(node))

        if _is_loop(template, frame):
            return origin.error()
        self._page.is_disambiguation |= template.is_disambiguation
        shown = self._text(_Frame(template, call, frame), template.source)
        if template.has_rows:
            self._page.table_sources[template.name] = template.source
        if template.is_last_resort and _A_ROW.search(shown):
            return shown
        if template.renderer and self._page.has_unknown(shown):
            if isinstance(template.renderer, Dropped):
                return self._dropped(template.renderer, node, frame, origin)
            return template.renderer(call)
        return shown

    def _with_keys(self, arguments: Keyed, frame: _Frame | None) -> Keyed:
        """An argument's name may be computed too."""
        self._steps_left -= len(arguments.values) // _CHARACTERS_A_STEP
        if "{{" not in "".join(arguments.values):
            return arguments
        values = {self._text(frame, key).strip(): value for key, value in arguments.values.items()}
        return Keyed(values, arguments.positional)

    def _dropped(self, dropped: Dropped, node: Node, frame: _Frame | None, origin: Origin) -> str:
        origin.dropped = origin.dropped or dropped.reason
        if frame and not frame.template.has_side_effect:
            return dropped.mark
        return dropped.mark + self._side_effects(node.source, frame)

    def _side_effects(self, call: str, frame: _Frame | None) -> str:
        """A NoteTA among the arguments of a box counts, although the box goes."""
        return self._text(frame, side_effects_in(call))


def _evidence(node: Node) -> Evidence:
    """A box has its arguments on lines of their own, and a tag has only a date or a reason."""
    is_laid_out_as_a_box = "\n" + marks.PIPE in node.source
    if is_laid_out_as_a_box or (node.arguments and _DATES_OF_A_TAG.issuperset(node.keyed.values)):
        return Evidence.PERHAPS_A_TAG
    return Evidence.PROBABLY_WORDS


def _is_loop(template: Template, frame: _Frame | None) -> bool:
    while frame:
        if frame.template.source == template.source and frame.template.name == template.name:
            return True
        frame = frame.caller
    return False
