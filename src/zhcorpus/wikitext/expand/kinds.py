"""Whether a template of the dump can ever show prose. This is worked out once for each, from its source.

We write an outline of the source. In it, a parameter stands for some word, a condition for all its branches, and a call
for what that template or module is known to be. If nothing but boxes, banners or tags is left of the outline, no use of
the template needs to be expanded. If we cannot tell, each use is expanded, which is slower and gives the same text.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.expand import functions
from zhcorpus.wikitext.library.store import Library
from zhcorpus.wikitext.losses import Reason
from zhcorpus.wikitext.lua.modules import find_module
from zhcorpus.wikitext.names import template_name, without_prefix
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.parse.asides import drop_asides
from zhcorpus.wikitext.parse.links import resolve_links
from zhcorpus.wikitext.parse.tables.syntax import html_tables_as_wikitext
from zhcorpus.wikitext.preprocess import side_effects, tags
from zhcorpus.wikitext.preprocess.nodes import Node, keyed, parts_of
from zhcorpus.wikitext.preprocess.tables import dropped_table, split_tables, table_attributes, why_not_prose
from zhcorpus.wikitext.renderers.call import Dropped, Renderer, silent

_SOME_WORD = "x"
_MAX_DEPTH = 12
_FIRST_BRANCH = {"#if": 0, "#ifexpr": 0, "#ifexist": 0, "#ifeq": 1, "#switch": 0}  # These count after the test.
_NO_WORDS = re.compile(rf"<[^<>]*>|__[A-Z]+__|&nbsp;|&#32;|[\s{marks.DROPPED}]")
_PAIRS = (("<div", "</div"), ("<span", "</span"), ("<table", "</table"), ("{|", "|}"))

# It takes a template's name, and gives its renderer if it has one, and whether it has a side effect.
LookUp = Callable[[str], tuple[Renderer | None, bool]]


@dataclass
class _Outline:
    library: Library
    look_up: LookUp
    reasons: set[Reason] = field(default_factory=set)
    has_side_effect: bool = False

    def of(self, text: str, depth: int = 0) -> str:
        if "{{" not in text:
            return text
        if depth > _MAX_DEPTH:
            return _SOME_WORD
        pieces = []
        for part in parts_of(text, in_template=True):
            pieces.append(part if isinstance(part, str) else self._of_node(part, depth + 1))
        return "".join(pieces)

    def _of_node(self, node: Node, depth: int) -> str:
        word, colon, first = without_prefix(node.head).partition(":")
        if node.is_parameter or "{" in word:
            return _SOME_WORD
        name = functions.function_name(word, bool(colon), bool(node.arguments))
        if name is None:
            renderer, has_side_effect = self.look_up(template_name(node.head))
            self.has_side_effect |= has_side_effect
            return self._of_renderer(renderer)
        if name in _FIRST_BRANCH:
            return "".join(self.of(branch, depth) for branch in _branches(name, node))
        if name == functions.INVOKE:
            return self._of_module(first.strip(), node, depth)
        if name == functions.TAG and first.strip() in tags.DROPPED:
            return self._of_renderer(Dropped(tags.DROPPED[first.strip()][0]))
        if name == "!":
            return "|"
        if functions.FUNCTIONS.get(name) is functions.nothing:
            return ""
        return _SOME_WORD

    def _of_module(self, module: str, node: Node, depth: int) -> str:
        if module.lower() in ("unsubst", "unsubst-infobox"):
            return self.of(keyed(node.arguments).values.get("$B", ""), depth)
        function = node.arguments[0].strip() if node.arguments else ""
        found = find_module(module, function, self.library.is_in_chinese)
        return self._of_renderer(found.renderer if found else None)

    def _of_renderer(self, renderer: Renderer | None) -> str:
        if isinstance(renderer, Dropped):
            self.reasons.add(renderer.reason)
            return renderer.mark
        if renderer is silent:
            return ""
        return _SOME_WORD


def _branches(name: str, node: Node) -> list[str]:
    arguments = node.arguments[_FIRST_BRANCH[name] :]
    if name != "#switch":
        return [argument.replace(marks.EQUALS, "=") for argument in arguments]
    with_key = [argument.partition(marks.EQUALS)[2] for argument in arguments]
    return with_key + [argument for argument in arguments[-1:] if marks.EQUALS not in argument]


def classify(source: str, dropped_tags: set[Reason], library: Library, look_up: LookUp) -> tuple[Reason | None, bool]:
    """Why every use of the template is dropped, or None if it may show prose. And whether it has a side effect.

    `dropped_tags` are the reasons for which tags, such as `<ref>`, have already been taken out of the source.
    """
    if side_effects.has_side_effect(source):
        return None, True
    outline = _Outline(library, look_up)
    text = outline.of(source)
    if outline.has_side_effect:
        return None, True
    if any(text.count(opener) != text.count(closer) for opener, closer in _PAIRS):
        return None, False  # It opens or closes something for another template, so its wikitext is needed.

    page = Page()
    text = drop_asides(resolve_links(text, page, library.namespaces), page)
    if _NO_WORDS.sub("", _without_tables(text, page)):
        return None, False
    reasons = outline.reasons | dropped_tags | {reason for reason, _ in page.losses.counts}
    return min(reasons, key=_WEIGHTS.index, default=None), False


# A template that drops several things is named for the first of them here.
_WEIGHTS = (
    Reason.INFOBOX,
    Reason.TABLE,
    Reason.NAVIGATION,
    Reason.BANNER,
    Reason.BOX,
    Reason.CAPTION,
    Reason.NOTE,
    Reason.TAG,
)


def _without_tables(text: str, page: Page) -> str:
    """Only a table's attributes can tell here what it is, because its cells depend on the arguments."""
    parts = split_tables("\n" + html_tables_as_wikitext(text), unclosed_too=False)
    for i in range(1, len(parts), 2):
        why = why_not_prose(table_attributes(parts[i]))
        if why:
            parts[i] = dropped_table(parts[i], why, page)
    return "".join(parts)
