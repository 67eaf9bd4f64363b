"""The parser functions that reckon with numbers and write them."""

import re
from decimal import Decimal

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.expand.arguments import Arguments, Function
from zhcorpus.wikitext.library.wikis import language_of
from zhcorpus.wikitext.renderers.numbers.arithmetic import BadExpression, UnknownResult, reckon

_UNSIGNED = r"(?=\.?[0-9])(?P<whole>[0-9]*)(?P<fraction>\.[0-9]*)?(?:[eE](?P<exponent>[-+]?[0-9]+))?"
_NUMBER = re.compile(rf"(?P<sign>-?){_UNSIGNED}")
_ONE_NUMBER = re.compile(rf"(?P<sign>[-+]?){_UNSIGNED}")
_THOUSANDS = re.compile(r"(?<=[0-9])(?=(?:[0-9]{3})+$)")
_FORM_FOR_A_NUMBER = re.compile("[0-9]=")
_EXACT_DIGITS = 15  # MediaWiki formats a float, and so changes the digits after these.
_LARGEST = 10**9


def leading_integer(text: str) -> int:
    """The whole number that a text starts with, as PHP reads it, or else 0."""
    found = _ONE_NUMBER.match(text)
    return int(max(min(float(found[0]), _LARGEST), -_LARGEST)) if found else 0


def _expr(arguments: Arguments) -> str:
    expression = arguments[0]
    if not expression:
        return ""
    try:
        value = reckon(expression)
    except BadExpression:
        return arguments.failure(expression)
    except UnknownResult:
        return arguments.origin.hole()
    if isinstance(value, int):
        return str(value)
    digits, _, exponent = f"{value:.14G}".partition("E")
    if not exponent:
        return digits
    return f"{digits if '.' in digits else digits + '.0'}E{int(exponent):+}"


def _formatnum(arguments: Arguments) -> str:
    """Other languages have other separators. There the digits are not grouped, so that the value stays right."""
    text, option, library = arguments[0], arguments[1], arguments.origin.library
    uses_commas = library.is_in_chinese or language_of(library.wiki) == "en"
    if arguments.is_unknown(option) or text in ("INF", "-INF", "NAN", "∞") or (option == "R" and not uses_commas):
        return arguments.origin.hole()
    if option == "R":
        return text.replace(",", "").replace("−", "-")

    def formatted(number: re.Match[str]) -> str:
        if option.upper() == "NOSEP" or not uses_commas:
            return number[0].replace("-", "−")
        return _grouped(number) or arguments.origin.hole()

    alone = _ONE_NUMBER.fullmatch(text)
    return formatted(alone) if alone else _NUMBER.sub(formatted, text)


def _grouped(number: re.Match[str]) -> str | None:
    """A number with commas and a real minus sign. It is None where MediaWiki would round it."""
    whole, fraction = number["whole"], number["fraction"] or ""
    if len((whole + fraction[1:]).strip("0")) > _EXACT_DIGITS or len(number[0]) > 2 * _EXACT_DIGITS:
        return None
    if number["exponent"]:
        if len(number["exponent"]) > 3:
            return None
        whole, point, rest = f"{Decimal(number[0].lstrip('+-')).normalize():f}".partition(".")
        fraction = point + rest
        if len(rest) > 3:
            return None
    return "−" * (number["sign"] == "-") + _THOUSANDS.sub(",", whole) + fraction


def _plural(arguments: Arguments) -> str:
    """Chinese and English have a form for one and a form for the rest. A form such as `2=两` is for that number."""
    count = arguments[0].replace(",", "")
    if not (count.isascii() and count.isdigit() and len(count) < _EXACT_DIGITS):
        return arguments.origin.hole()
    forms = []
    for form in map(arguments.__getitem__, range(1, len(arguments))):
        number, _, words = form.partition("=")
        if marks.A_HOLE.search(form):
            return arguments.origin.hole()
        if not _FORM_FOR_A_NUMBER.search(form):
            forms.append(form)
        elif number == str(int(count)):
            return words
    if len(forms) > 2 and not arguments.origin.library.is_in_chinese:
        return arguments.origin.hole()
    return "".join(forms[:1] if int(count) == 1 else forms[:2][-1:])


FUNCTIONS: dict[str, Function] = {"#expr": _expr, "formatnum": _formatnum, "plural": _plural}
