"""MediaWiki's parser functions and magic words."""

import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Evidence
from zhcorpus.wikitext.expand.arithmetic import evaluate
from zhcorpus.wikitext.expand.tags import formula
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.renderers.dates import parse_date
from zhcorpus.wikitext.renderers.languages import language_name

_NUMBER = re.compile(r"(?<![0-9.])[0-9]{4,}")
_QUALIFIER = re.compile(r" \([^()]*\)$")
_DATE_FIELDS = {"Y": "{0.year}", "n": "{0.month}", "m": "{0:%m}", "j": "{0.day}", "d": "{0:%d}", "F": "{0.month}月"}


@dataclass(slots=True)
class Arguments:
    """Each is expanded when asked for, so a branch that is not taken costs nothing."""

    name: str
    raw: list[str]
    expand: Callable[[str], str]
    page: Page

    def __getitem__(self, i: int) -> str:
        return self.expand(self.raw[i].replace(marks.EQUALS, "=")).strip() if i < len(self.raw) else ""

    def hole(self, evidence: Evidence = Evidence.SHOWS_WORDS) -> str:
        return self.page.hole(self.name.rstrip(":"), evidence)


Function = Callable[[Arguments], str]


def group_digits(text: str) -> str:
    def grouped(number: re.Match[str]) -> str:
        digits = number[0]
        return ",".join(digits[max(end - 3, 0) : end] for end in range(len(digits) % 3 or 3, len(digits) + 1, 3))

    return _NUMBER.sub(grouped, text)


def _same(a: str, b: str) -> bool:
    try:
        return a == b or float(a) == float(b)
    except ValueError:
        return False


def _ifeq(arguments: Arguments) -> str:
    a, b = arguments[0], arguments[1]
    return arguments.hole(Evidence.NAME_ONLY) if marks.HOLE in a + b else arguments[2 if _same(a, b) else 3]


def _switch(arguments: Arguments) -> str:
    wanted, default, found = arguments[0], "", False
    if marks.HOLE in wanted:
        return wanted
    for i, case in enumerate(arguments.raw[1:], 2):
        key, equals, value = case.partition(marks.EQUALS)
        if not equals and i == len(arguments.raw):
            default = key
            break
        key = arguments.expand(key).strip()
        found = found or _same(key, wanted)
        if equals and found:
            return arguments.expand(value).strip()
        if key == "#default":
            default = value
    return arguments.expand(default).strip()


def _expr(arguments: Arguments) -> str:
    expression = arguments[0]
    value = evaluate(expression)
    if value is None:
        return arguments.hole() if expression else ""
    return f"{value + 0:.14G}"


def _ifexpr(arguments: Arguments) -> str:
    value = evaluate(arguments[0] or "0")
    return arguments.hole() if value is None else arguments[1 if value else 2]


def _iferror(arguments: Arguments) -> str:
    tried = arguments[0]
    if marks.HOLE in tried:
        return arguments[1]
    return arguments[2] if len(arguments.raw) > 2 else tried


def _format_date(pattern: str, date: datetime.date | None, arguments: Arguments) -> str:
    if date is None or any(c.isascii() and c.isalpha() and c not in _DATE_FIELDS for c in pattern):
        return arguments.hole()
    return "".join(_DATE_FIELDS[c].format(date) if c in _DATE_FIELDS else c for c in pattern)


def _time(arguments: Arguments) -> str:
    when = arguments[1]
    return _format_date(arguments[0], parse_date(when) if when else arguments.page.date, arguments)


def _today(pattern: str) -> Function:
    return lambda arguments: _format_date(pattern, arguments.page.date, arguments)


def _tag(arguments: Arguments) -> str:
    match arguments[0].lower():
        case "math" if len(arguments.raw) > 1:
            return formula(arguments.page.restore(arguments.raw[1].replace(marks.EQUALS, "=")), arguments.page)
        case "nowiki" | "poem" | "code" | "pre" | "span" | "syntaxhighlight":
            return arguments[1]
        case _:
            return ""


def _padding(arguments: Arguments, text: str) -> str:
    width, filler = evaluate(arguments[1]) or 0, arguments[2] or "0"
    missing = max(min(int(width), 500) - len(text), 0)
    return (filler * missing)[:missing] if filler.isprintable() else ""


def _title(part: Callable[[str], str] = str) -> Function:
    return lambda arguments: part(arguments[0] or arguments.page.title) or arguments.hole()


def _nothing(_: Arguments) -> str:
    return ""


def _formatnum(arguments: Arguments) -> str:
    return arguments[0].replace(",", "") if arguments[1] == "R" else group_digits(arguments[0])


_WITH_COLON: dict[str, Function] = {
    "#if": lambda arguments: arguments[1 if arguments[0] else 2],
    "#ifeq": _ifeq,
    "#ifexpr": _ifexpr,
    "#iferror": _iferror,
    "#ifexist": lambda arguments: arguments[2],  # the branches differ in a link, not in their words
    "#switch": _switch,
    "#expr": _expr,
    "#time": _time,
    "#timel": _time,
    "#tag": _tag,
    "#language": lambda arguments: language_name(arguments[0]) or arguments.hole(),
    "#invoke": lambda arguments: arguments.page.hole(f"#invoke:{arguments[0][:80]}", Evidence.HAS_ARGUMENTS),
    "formatnum": _formatnum,
    "lc": lambda arguments: arguments[0].lower().replace("-{r|", "-{R|"),
    "uc": lambda arguments: arguments[0].upper(),
    "lcfirst": lambda arguments: (text := arguments[0])[:1].lower() + text[1:],
    "ucfirst": lambda arguments: (text := arguments[0])[:1].upper() + text[1:],
    "padleft": lambda arguments: _padding(arguments, text := arguments[0]) + text,
    "padright": lambda arguments: (text := arguments[0]) + _padding(arguments, text),
    "plural": lambda arguments: arguments[1 if arguments[0] == "1" or len(arguments.raw) < 3 else 2],
    **dict.fromkeys(("#formatdate", "#dateformat", "urlencode", "anchorencode"), lambda arguments: arguments[0]),
    **dict.fromkeys(("fullurl", "localurl", "canonicalurl", "filepath"), lambda _: "//wiki"),
    **dict.fromkeys(("#property", "#statements", "#titleparts", "#lst", "#section", "int"), Arguments.hole),
    **dict.fromkeys(("defaultsort", "defaultsortkey", "defaultcategorysort", "默认排序", "預設排序"), _nothing),
    **dict.fromkeys(("displaytitle", "显示标题", "顯示標題", "shortdesc", "#coordinates", "#related", "ns"), _nothing),
}
# These need no colon, and must be in capitals.
_WORDS: dict[str, Function] = {
    **dict.fromkeys(("PAGENAME", "FULLPAGENAME", "BASEPAGENAME", "ROOTPAGENAME", "SUBPAGENAME"), _title()),
    **dict.fromkeys(("ARTICLEPAGENAME", "SUBJECTPAGENAME", "页名", "页面名", "頁面名稱", "页面名称"), _title()),
    "PAGENAMEBASE": _title(lambda title: _QUALIFIER.sub("", title)),
    "NAMESPACE": _nothing,
    "NAMESPACENUMBER": lambda _: "0",
    "SITENAME": lambda _: "维基百科",
    **{
        when + unit: _today(pattern)
        for when in ("CURRENT", "LOCAL", "REVISION")
        for unit, pattern in (("YEAR", "Y"), ("MONTH", "m"), ("MONTH1", "n"), ("MONTHNAME", "F"), ("DAY", "j"))
    },
}


def parser_function(head: str) -> Function | None:
    """`head` is the start of a call, up to and with its first colon."""
    name = head.removesuffix(":").strip()
    return _WORDS.get(name) or (_WITH_COLON.get(name.lower()) if head.endswith(":") else None)
