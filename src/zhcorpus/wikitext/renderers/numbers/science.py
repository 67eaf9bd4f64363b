"""Templates for numbers and formulae. They write `<sup>` and `<sub>`, and `parse/scripts.py` lays those flat."""

import re
from functools import cache

from zhcorpus.script.mixed import to_simplified
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.renderers.call import Call, Renderer
from zhcorpus.wikitext.renderers.numbers.arithmetic import evaluate, group_digits, rounded
from zhcorpus.wikitext.renderers.patterns import joined

_CHARGE = re.compile(r"[0-9]*[-+−]")
_INTEGER = re.compile(r"[-+]?[0-9]{1,6}")
_TERM = re.compile(r"[0-9.]+|\w|\([^()]*\)")
_RAISED = re.compile(r"\^\{([^{}]*)\}|\^?\(([0-9]*[-+−])\)|\^([0-9]*[-+−]|[0-9]+)|(?<=[\w)\]])([-+−])(?= |$)")
_LOWERED = re.compile(r"_\{([^{}]*)\}")
_ARROWS = {"<->": "⇌", "<=>": "⇌", "->": "→", "*": "·"}
_SIGNS = {"+": " + ", "eq": " → ", "→": " → ", "eqm": " ⇌ ", "↑": "↑", "↓": "↓"}


@cache
def _symbols() -> dict[str, str]:
    """Each element's symbol, by its English and its Chinese name."""
    entries = [entry.split(":") for entry in table("vocabulary")["elements"].split()]
    return {name: symbol for symbol, *names in entries for name in names}


def _symbol(name: str) -> str:
    return _symbols().get(to_simplified(name).lower(), name)


def _chemical(call: Call) -> str:
    """Symbols, counts and charges come in turn. Numbers before the first symbol are its mass and atomic number."""
    parts = [part for part in call.positional() if part]
    numbers: list[int] = []
    while len(parts) > 1 and len(numbers) < 2 and _INTEGER.fullmatch(parts[0]):
        numbers.append(int(parts.pop(0)))
    mass = f"<sup>{max(numbers)}</sup>" if numbers else ""
    return mass + "".join(f"<sup>{part}</sup>" if _CHARGE.fullmatch(part) else part for part in parts)


def _typed_chemical(call: Call) -> str:
    """`{{chem2}}` takes the whole formula, with its charges as ^{3+} or (2-)."""
    formula = call.get("1")
    for typed, arrow in _ARROWS.items():
        formula = formula.replace(typed, arrow)
    formula = _RAISED.sub(lambda raised: f"<sup>{joined('', *raised.groups(''))}</sup>", formula)
    return _LOWERED.sub(r"<sub>\1</sub>", formula)


def _reaction(call: Call) -> str:
    """A number after an element is its count, and a number after that is the charge. A count of 1 is not written."""
    pieces = []
    previous = ""
    for part in filter(None, call.positional()):
        if part in _SIGNS:
            pieces.append(_SIGNS[part])
        elif not _INTEGER.fullmatch(part):
            pieces.append(_symbol(part))
            if not pieces[-1].isascii():  # The wiki's own table also knows groups, such as 硫酸根.
                return call.hole()
        elif _INTEGER.fullmatch(previous):
            size = str(abs(int(part))) if abs(int(part)) > 1 else ""
            pieces.append(f"<sup>{size}{'−' if part.startswith('-') else '+'}</sup>")
        elif part != "1":
            pieces.append(part)
        previous = part
    return "".join(pieces)


def _fraction(call: Call) -> str:
    terms = [term for term in call.positional() if term]
    if len(terms) < 2:
        terms = ["1", *terms]
    if len(terms) < 2:
        return "/"
    *whole, numerator, denominator = terms[:3]
    return f"{''.join(whole)}<sup>{numerator}</sup>⁄<sub>{denominator}</sub>"


def _stacked_fraction(call: Call) -> str:
    return f"{call.get('A', '1')}<sup>{call.get('B', '2')}</sup>⁄<sub>{call.get('C', '3')}</sub>{call.get('D', '4')}"


def _root(call: Call) -> str:
    radicand = call.get("1")
    if not _TERM.fullmatch(radicand.strip("'")):
        radicand = f"({radicand})"
    return f"<sup>{call.get('2')}</sup>√{radicand}"


def _error_bars(upper: str, lower: str) -> str:
    if not lower:
        return "±" + upper
    return f"+{upper.lstrip('+')}−{lower.lstrip('-−')}"


def _value(call: Call) -> str:
    number, error, exponent = call.get("1"), call.get("2"), call.get("e")
    if "e" in number and evaluate(number) is not None:
        number, _, exponent = number.partition("e")
    number = group_digits(number)
    if error.startswith("("):
        number += error
    elif error:
        number += _error_bars(error, call.get("3"))
        if exponent:
            number = f"({number})"
    if exponent:
        number += f"×10<sup>{exponent}</sup>"
    unit = joined("/", call.get("u", "ul"), call.get("up", "upl"))
    space = " " if unit[:1].isalpha() else ""
    return call.get("p") + number + space + unit + call.get("s")


def _scientific(call: Call) -> str:
    value = evaluate(call.get("1").replace(",", ""))
    if value is None:
        return call.hole()
    digits, _, exponent = f"{value:.12e}".partition("e")
    return f"{digits.rstrip('0').rstrip('.')}×10<sup>{int(exponent)}</sup>"


def _nuclide(call: Call) -> str:
    return f"<sup>{call.get('2')}</sup>{call.get('3')}{_symbol(call.get('1'))}<sup>{call.get('charge')}</sup>"


def _round(call: Call) -> str:
    value, places = evaluate(call.get("1").replace(",", "")), evaluate(call.get("2") or "0")
    if value is None or places is None or abs(places) > 20:
        return call.hole()
    return f"{rounded(value, int(places)):,f}"


RENDERERS: dict[str, Renderer] = {
    "chemical": _chemical,
    "typed_chemical": _typed_chemical,
    "reaction": _reaction,
    "fraction": _fraction,
    "stacked_fraction": _stacked_fraction,
    "root": _root,
    "error_bars": lambda call: _error_bars(call.get("1"), call.get("2")),
    "value": _value,
    "scientific": _scientific,
    "nuclide": _nuclide,
    "round": _round,
}
