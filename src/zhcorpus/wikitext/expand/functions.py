"""MediaWiki's parser functions and magic words, and how to find one by any of its names."""

import re
from collections.abc import Callable
from urllib.parse import quote_plus

from zhcorpus.script.mixed import to_simplified
from zhcorpus.wikitext import marks
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.expand import clock
from zhcorpus.wikitext.expand.arguments import Arguments, Function
from zhcorpus.wikitext.expand.conditions import CONDITIONS
from zhcorpus.wikitext.losses import Reason
from zhcorpus.wikitext.names import normal_title
from zhcorpus.wikitext.preprocess import tags
from zhcorpus.wikitext.renderers.languages import language_name
from zhcorpus.wikitext.renderers.numbers.arithmetic import evaluate, group_digits

INVOKE, TAG = "#invoke", "#tag"
# A template's own formulae and <nowiki> are read once. This function brings one of them into a page.
HELD = marks.RESERVED + "held"

_MAX_PADDING = 500  # This is MediaWiki's limit.
_INTEGER = re.compile(r"[-+]?[0-9]{1,9}")
_NAMESPACE_NUMBERS = {"": 0, "talk": 1, "user": 2, "project": 4, "file": 6, "image": 6, "template": 10, "category": 14}
_NAMESPACE_NAMES = {1: "Talk", 2: "User", 4: "Wikipedia", 6: "File", 10: "Template", 12: "Help", 14: "Category"}


def _integer(text: str) -> int:
    found = _INTEGER.match(text)
    return int(found[0]) if found else 0


def _expr(arguments: Arguments) -> str:
    expression = arguments[0]
    if not expression:
        return ""
    value = evaluate(expression)
    if value is None:
        return arguments.failure(expression)
    return f"{value + 0:.14G}"


def _tag(arguments: Arguments) -> str:
    name, page = arguments[0].lower(), arguments.origin.page
    if name in tags.DROPPED:
        reason, mark = tags.DROPPED[name]
        arguments.origin.dropped = reason
        return mark
    content = arguments[1]
    attributes = " ".join(arguments[i] for i in range(2, min(len(arguments), 10)))
    if name in tags.SHOWN and (name != "code" or "[[" not in content):
        if marks.A_HOLE.search(content):
            return arguments.failure(content)
        return tags.shown_for(name, marks.ANY.sub("", page.restore(content)), attributes, page)
    if name in ("poem", "templatestyles", "section"):
        return tags.shown_for(name, content, attributes, page)
    return f"<{name} {attributes}>{content}</{name}>"


def _of_known_text(function: Callable[[str, Arguments], str]) -> Function:
    """A function that counts or cuts its first argument, and so needs all of it."""

    def checked(arguments: Arguments) -> str:
        text = arguments[0]
        if arguments.is_unknown(text):
            return arguments.origin.hole()
        return function(text, arguments)

    return checked


def _padding(text: str, arguments: Arguments) -> str:
    filler = arguments[2] if len(arguments) > 2 else "0"
    missing = max(min(_integer(arguments[1]), _MAX_PADDING) - len(text), 0)
    return (filler[:_MAX_PADDING] * missing)[:missing]


def _titleparts(title: str, arguments: Arguments) -> str:
    count, first = _integer(arguments[1]), _integer(arguments[2])
    parts = normal_title(title).split("/")[first - 1 if first > 0 else first :]
    return "/".join(parts[: count or None])


def _formatnum(arguments: Arguments) -> str:
    number, option = arguments[0], arguments[1]
    if option == "R":
        return number.replace(",", "")
    if option == "NOSEP":
        return number
    return group_digits(number)


def _plural(arguments: Arguments) -> str:
    if arguments[0] == "1" or len(arguments) < 3:
        return arguments[1]
    return arguments[2]


def _namespace_name(arguments: Arguments) -> str:
    name, library = arguments[0].lower(), arguments.origin.library
    number = _integer(name) or library.namespaces.get(name) or _NAMESPACE_NUMBERS.get(name, 0)
    if number == 0 and name not in ("", "0"):
        return name.title()
    return library.namespace_names.get(number) or _NAMESPACE_NAMES.get(number) or str(number or "")


def _language(arguments: Arguments) -> str:
    if not arguments.origin.library.is_in_chinese:
        return arguments.origin.hole()
    return language_name(arguments[0]) or arguments.origin.hole()


def _chart(arguments: Arguments) -> str:
    arguments.origin.dropped = Reason.CAPTION
    return marks.PICTURE


def _title(arguments: Arguments) -> str:
    """An article has no subpages, so its base, root and full names are all the same."""
    return arguments[0] or arguments.origin.page.title or arguments.origin.hole()


def _encoded_title(arguments: Arguments) -> str:
    return _title(arguments).replace(" ", "_")


def _site_name(arguments: Arguments) -> str:
    if arguments.origin.library.wiki == "zhwiki":
        return "维基百科"
    return arguments.origin.hole()


def _unknowable(arguments: Arguments) -> str:
    return arguments.origin.hole()


def nothing(_: Arguments) -> str:
    return ""


def _capital_first(text: str, _: Arguments) -> str:
    return text[:1].upper() + text[1:]


def _small_first(text: str, _: Arguments) -> str:
    return text[:1].lower() + text[1:]


_UNKNOWABLE = (
    "#property #statements #lst #lsth #lstx #section #section-h #section-x int pagesincategory pagesincat pagesize "
    "numberingroup protectionlevel #categorytree #babel"
)
_SHOW_NOTHING = (
    "defaultsort defaultsortkey defaultcategorysort displaytitle shortdesc #coordinates #related #isin #assessment "
    "noexternallanglinks pagebanner"
)
_ADDRESSES = "fullurl fullurle localurl canonicalurl canonicalurle filepath"
# These are written with a colon, in either case.
FUNCTIONS: dict[str, Function] = {
    **CONDITIONS,
    **clock.FUNCTIONS,
    "#expr": _expr,
    TAG: _tag,
    "#language": _language,
    "#titleparts": _of_known_text(_titleparts),
    "#chart": _chart,
    "formatnum": _formatnum,
    "lc": lambda arguments: arguments[0].lower().replace("-{r|", "-{R|"),
    "uc": lambda arguments: arguments[0].upper(),
    "lcfirst": _of_known_text(_small_first),
    "ucfirst": _of_known_text(_capital_first),
    "padleft": _of_known_text(lambda text, arguments: _padding(text, arguments) + text),
    "padright": _of_known_text(lambda text, arguments: text + _padding(text, arguments)),
    "urlencode": _of_known_text(lambda text, _: quote_plus(text, errors="replace")),
    "plural": _plural,
    "gender": lambda arguments: arguments[3] or arguments[1],
    "grammar": lambda arguments: arguments[1],
    "ns": _namespace_name,
    **dict.fromkeys(("#formatdate", "#dateformat", "anchorencode", "#bcp47"), lambda arguments: arguments[0]),
    **dict.fromkeys(_ADDRESSES.split(), lambda _: "//wiki"),
    **dict.fromkeys(_UNKNOWABLE.split(), _unknowable),
    **dict.fromkeys(_SHOW_NOTHING.split(), nothing),
}
_TITLES = [start + "PAGENAME" for start in ("", "FULL", "BASE", "ROOT", "SUB", "ARTICLE", "SUBJECT")]
_STATISTICS = "NUMBEROFARTICLES NUMBEROFPAGES NUMBEROFUSERS NUMBEROFEDITS NUMBEROFFILES CURRENTTIME LOCALTIME"
# These need no colon, and must be in capitals.
WORDS: dict[str, Function] = {
    **clock.WORDS,
    **dict.fromkeys(_TITLES, _title),
    **dict.fromkeys((name + "E" for name in _TITLES), _encoded_title),
    **dict.fromkeys(("NAMESPACE", "NAMESPACEE", "ARTICLESPACE", "SUBJECTSPACE", "DIRMARK"), nothing),
    **dict.fromkeys(_STATISTICS.split(), _unknowable),
    "TALKSPACE": lambda _: "Talk",
    "TALKPAGENAME": lambda arguments: "Talk:" + _title(arguments),
    "NAMESPACENUMBER": lambda _: "0",
    "REVISIONID": lambda _: "-",
    "SITENAME": _site_name,
    "SERVER": lambda _: "//wiki",
    "!": lambda _: "|",
    "=": lambda _: "=",
}
_ALIASES = {alias: name for name, aliases in table("vocabulary")["magic_words"].items() for alias in aliases.split()}


def function_name(word: str, has_colon: bool, has_arguments: bool) -> str | None:
    """The English name of the function that a call starts with. `word` is what stands before its first colon."""
    word = word.strip()
    if not word.isascii():
        word = _ALIASES.get(to_simplified(word).lower(), word)
    if word in WORDS and (has_colon or not has_arguments):
        return word
    word = word.lower()
    if has_colon and (word in FUNCTIONS or word in (INVOKE, HELD)):
        return word
    return None
