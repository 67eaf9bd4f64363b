"""The parser functions that choose between branches. A test of an unknown value is unknown."""

import re
from collections.abc import Iterable

from zhcorpus.script.converters import converter
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.expand.arguments import Arguments, Function
from zhcorpus.wikitext.names import MAX_NAME, normal_title
from zhcorpus.wikitext.namespaces import FILE, MEDIA, PREFIXES, TEMPLATE
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.parse.links import resolve_links
from zhcorpus.wikitext.preprocess.nodes import Node
from zhcorpus.wikitext.renderers.numbers.arithmetic import evaluate

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_ERROR = re.compile(r"<(?:strong|span|p|div)\s[^<>]*\berror\b")
_NOT_WORDS = re.compile(rf"<[^<>]*>|[\s{marks.DROPPED}]")
_DEFAULTS = ("#default", "#默认", "#默認")
_MAX_COMPARED = 6  # Of a `#switch` on an unknown value, this many branches are compared.
_CANONICAL_NAMESPACES = PREFIXES | {"media": MEDIA, "template": TEMPLATE, "模板": TEMPLATE, "module": 828}


def _whichever(arguments: Arguments, branches: Iterable[str]) -> str:
    """The result of a test that we cannot make. It is known all the same if each branch shows the same words."""
    first, *others = branches
    namespaces = arguments.origin.library.namespaces

    def words(branch: str) -> str:
        return _NOT_WORDS.sub("", resolve_links(branch, Page(), namespaces))

    if all(words(other) == words(first) for other in others):
        return first
    return arguments.origin.hole()


def _comparable(text: str) -> str:
    """MediaWiki compares numbers by their value, so that 01 equals 1."""
    if len(text) < 30 and _NUMBER.fullmatch(text):
        return repr(float(text) + 0.0)
    return text


def _if(arguments: Arguments) -> str:
    test = arguments[0]
    if not test:
        return arguments[2]
    if arguments.is_unknown(test) and not marks.A_HOLE.sub("", test).strip():
        return _whichever(arguments, (arguments[1], arguments[2]))
    return arguments[1]


def _ifeq(arguments: Arguments) -> str:
    left, right = arguments[0], arguments[1]
    if arguments.is_unknown(left + right):
        return _whichever(arguments, (arguments[2], arguments[3]))
    if left == right or _comparable(left) == _comparable(right):
        return arguments[2]
    return arguments[3]


def _ifexpr(arguments: Arguments) -> str:
    expression = arguments[0]
    if arguments.is_unknown(expression):
        return _whichever(arguments, (arguments[1], arguments[2]))
    value = evaluate(expression or "0")
    if value is None:
        return arguments.origin.error()
    return arguments[1 if value else 2]


def _iferror(arguments: Arguments) -> str:
    tried = arguments[0]
    if arguments.is_unknown(tried):
        otherwise = arguments[2] if len(arguments) > 2 else tried
        return _whichever(arguments, (otherwise, arguments[1]))
    if marks.A_HOLE.search(tried) or _ERROR.search(tried):
        return arguments[1]
    if len(arguments) > 2:
        return arguments[2]
    return tried


def _ifexist(arguments: Arguments) -> str:
    exists = _exists(arguments[0], arguments)
    if exists is None:
        return _whichever(arguments, (arguments[2], arguments[1]))
    return arguments[1 if exists else 2]


def _exists(title: str, arguments: Arguments) -> bool | None:
    """None if the dump cannot tell, as for a file, which may lie on Commons."""
    library = arguments.origin.library
    if arguments.is_unknown(title):
        return None
    title = normal_title(title[:MAX_NAME].partition("#")[0].removeprefix(":"))
    if not title:
        return False
    prefix, colon, name = title.partition(":")
    namespace = library.namespaces.get(prefix.lower()) or _CANONICAL_NAMESPACES.get(prefix.lower())
    if colon and namespace in (MEDIA, FILE):
        return None
    if colon and namespace in library.namespace_names:
        title = f"{library.namespace_names[namespace]}:{normal_title(name)}"
    exists = library.has_page(title)
    if not exists and library.is_in_chinese:  # The wiki also finds a page under its title in the other script.
        return any(library.has_page(converter(variant)(title)) for variant in ("zh-hans", "zh-hant")) or exists
    return exists


def _switch(arguments: Arguments) -> str:
    wanted = arguments[0]
    node = arguments.node
    if arguments.is_unknown(wanted):
        return _switch_on_unknown(arguments)
    cases = node.cases or _cases(node, arguments)
    chosen = cases.get(_comparable(wanted), cases[_DEFAULTS[0]])
    return arguments.expand(chosen).strip()


def _cases(node: Node, arguments: Arguments) -> dict[str, str]:
    """Each key's branch. If every key is plain text, the node keeps them, so that a long list is read only once."""
    cases: dict[str, str] = {}
    waiting = []  # Keys without a branch of their own fall through to the next that has one.
    is_plain = True
    for number, case in enumerate(node.arguments, 1):
        key, equals, branch = case.partition(marks.EQUALS)
        if not equals and number == len(node.arguments):
            cases[_DEFAULTS[0]] = key
            break
        is_plain &= "{{" not in key
        waiting.append(arguments.expand(key).strip())
        if equals:
            for key in waiting:
                if key in _DEFAULTS:
                    cases[_DEFAULTS[0]] = branch
                else:
                    cases.setdefault(_comparable(key), branch)
            waiting = []
    cases.setdefault(_DEFAULTS[0], "")
    if is_plain:
        node.cases = cases
    return cases


def _switch_on_unknown(arguments: Arguments) -> str:
    if len(arguments) > _MAX_COMPARED:
        return arguments.origin.hole()
    branches = _cases(arguments.node, arguments).values()
    return _whichever(arguments, [arguments.expand(branch).strip() for branch in branches])


CONDITIONS: dict[str, Function] = {
    "#if": _if,
    "#ifeq": _ifeq,
    "#ifexpr": _ifexpr,
    "#iferror": _iferror,
    "#ifexist": _ifexist,
    "#switch": _switch,
}
