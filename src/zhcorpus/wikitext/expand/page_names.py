"""The parser functions and magic words that take a title apart, such as `{{PAGENAME}}`."""

import re
from collections.abc import Callable
from urllib.parse import quote

from zhcorpus.wikitext.expand.arguments import Arguments, Function, of_plain_text
from zhcorpus.wikitext.expand.figures import leading_integer
from zhcorpus.wikitext.library.store import Library
from zhcorpus.wikitext.namespaces import ARTICLE, CATEGORY, FILE, Title, namespace_number, read_title

_MARKUP = re.compile(r"""["&'<=>\[\]{|};]|^[#*:]|:(?=//)""")
_MAX_PARTS = 25  # This is MediaWiki's limit.

PartOfTitle = Callable[[Title, Library], str]


def as_address(title: str) -> str:
    return quote(title.replace(" ", "_"), safe=";@$!*(),/~:", errors="replace")


def _subpages(title: Title) -> list[str]:
    """In the name of an article, a file or a category, a slash is only a character."""
    return [title.name] if title.namespace in (ARTICLE, FILE, CATEGORY) else title.name.split("/")


def _subject(title: Title) -> Title:
    return Title(title.namespace - title.namespace % 2, title.name)


def _talk(title: Title) -> Title:
    return Title(title.namespace | 1, title.name)


_PARTS: dict[str, PartOfTitle] = {
    "PAGENAME": lambda title, _: title.name,
    "FULLPAGENAME": lambda title, library: library.full_title(title),
    "BASEPAGENAME": lambda title, _: "/".join(_subpages(title)[:-1]) or title.name,
    "ROOTPAGENAME": lambda title, _: _subpages(title)[0],
    "SUBPAGENAME": lambda title, _: _subpages(title)[-1],
    "SUBJECTPAGENAME": lambda title, library: library.full_title(_subject(title)),
    "ARTICLEPAGENAME": lambda title, library: library.full_title(_subject(title)),
    "TALKPAGENAME": lambda title, library: library.full_title(_talk(title)),
    "NAMESPACE": lambda title, library: library.namespace_name(title.namespace),
    "SUBJECTSPACE": lambda title, library: library.namespace_name(_subject(title).namespace),
    "ARTICLESPACE": lambda title, library: library.namespace_name(_subject(title).namespace),
    "TALKSPACE": lambda title, library: library.namespace_name(_talk(title).namespace),
}


def _word(part: PartOfTitle, encode: Callable[[str], str] = str) -> Function:
    """A magic word gives a part of the title after its colon, or else of the page's own."""

    def function(arguments: Arguments) -> str:
        origin = arguments.origin
        if arguments.first is None:  # If the page has no title, the name is unknown but the namespace is not.
            title: Title | None = Title(ARTICLE, origin.page.title or origin.hole())
        else:
            title = read_title(arguments.first, origin.library.namespaces)
        if title is None:
            return ""
        text = part(title, origin.library)
        if title.namespace < ARTICLE or arguments.is_unknown(text):
            return origin.hole()
        return _MARKUP.sub(lambda sign: f"&#{ord(sign[0])};", encode(text))

    return of_plain_text(function)


def _titleparts(arguments: Arguments) -> str:
    library = arguments.origin.library
    title = read_title(arguments[0], library.namespaces)
    if title is None:
        return "" if arguments[0].startswith("#") else arguments[0]
    if title.namespace < ARTICLE:
        return arguments.origin.hole()
    count, first = leading_integer(arguments[1]), leading_integer(arguments[2])
    parts = library.full_title(title).split("/", _MAX_PARTS - 1)[first - 1 if first > 0 else first :]
    return "/".join(parts[: count or None])


def _namespace_name(arguments: Arguments) -> str:
    written, library = arguments[0], arguments.origin.library
    if written in ("", "0"):
        return ""
    number = leading_integer(written) or namespace_number(written, library.namespaces)
    return library.namespace_name(number or ARTICLE) or arguments.origin.hole()


FUNCTIONS: dict[str, Function] = {"#titleparts": of_plain_text(_titleparts), "ns": of_plain_text(_namespace_name)}
WORDS: dict[str, Function] = {
    **{name: _word(part) for name, part in _PARTS.items()},
    **{name + "E": _word(part, as_address) for name, part in _PARTS.items()},
    "NAMESPACENUMBER": _word(lambda title, _: str(title.namespace)),
}
