"""Templates for numbers and formulae. They write `<sup>` and leave the rest to the HTML stage."""

import re

from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.expand.arithmetic import evaluate, rounded
from zhcorpus.wikitext.expand.call import Call, Renderer
from zhcorpus.wikitext.expand.functions import group_digits

_CHARGE = re.compile(r"[0-9]*[-+−]")
_TERM = re.compile(r"[\w.′]+")


def _chemical(call: Call) -> str:
    return "".join(f"<sup>{part}</sup>" if _CHARGE.fullmatch(part) else part for part in call.positional())


def _fraction(call: Call) -> str:
    terms = [term if _TERM.fullmatch(term) else f"({term})" for term in call.positional() if term]
    match terms:
        case [denominator]:
            return f"1/{denominator}"
        case [whole, numerator, denominator]:
            return f"{whole}又{numerator}/{denominator}"
        case _:
            return "/".join(terms)


def _value(call: Call) -> str:
    number, error, lower = call.get("1"), call.get("2"), call.get("3")
    number, _, exponent = number.partition("e") if evaluate(number) is not None else (number, "", "")
    number, exponent = group_digits(number), call.get("e") or exponent
    if error:
        number += error + lower if lower or error[0] == "(" else f"±{error}"
        number = f"({number})" if exponent and error[0] != "(" else number
    unit = "/".join(filter(None, (call.get("u", "ul"), call.get("up", "upl"))))
    power = f"×10<sup>{exponent}</sup>" if exponent else ""
    return call.get("p") + number + power + (f" {unit}" if unit[:1].isalpha() else unit) + call.get("s")


def _nuclide(call: Call) -> str:
    symbols = dict(entry.split(":") for entry in table("vocabulary")["elements"].split())
    element = call.get("1")
    return f"<sup>{call.get('2')}</sup>{symbols.get(element.lower(), element)}"


def _round(call: Call) -> str:
    value, places = evaluate(call.get("1").replace(",", "")), evaluate(call.get("2") or "0")
    return call.hole() if value is None or places is None or abs(places) > 20 else f"{rounded(value, int(places)):,f}"


RENDERERS: dict[str, Renderer] = {
    "chemical": _chemical,
    "fraction": _fraction,
    "value": _value,
    "nuclide": _nuclide,
    "round": _round,
}
