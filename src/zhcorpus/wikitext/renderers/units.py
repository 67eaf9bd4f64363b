"""`{{convert}}`: a measure, and the same in another unit."""

import math
import re
from dataclasses import dataclass

from zhcorpus.wikitext.data import rows, table
from zhcorpus.wikitext.expand.arithmetic import rounded
from zhcorpus.wikitext.expand.call import Call, Renderer

_NUMBER = re.compile(r"[-−+]?(?:[0-9][0-9,]{0,24}(?:\.[0-9]{0,15})?|\.[0-9]{1,15})")
_PRECISION = re.compile(r"-?[0-9]")
_MULTIPLE = re.compile(r"e(3|6|9)(.+)")
_MULTIPLES = {"3": "千", "6": "百万", "9": "十亿"}


@dataclass(frozen=True)
class Unit:
    name: str
    kind: str
    scale: float  # of the kind's base unit
    usual_target: str
    zero: float = 0.0  # where the base unit's zero lies in this one: for temperatures


def _unit(code: str) -> Unit | None:
    if row := rows("units").get(code):
        name, kind, scale, target, *zero = row
        return Unit(name, kind, float(scale), target, *map(float, zero))
    if (multiple := _MULTIPLE.fullmatch(code)) and multiple[2] in rows("units") and (unit := _unit(multiple[2])):
        return Unit(_MULTIPLES[multiple[1]] + unit.name, unit.kind, unit.scale * 10 ** int(multiple[1]), "")
    return None


def _float(number: str) -> float:
    return float(number.replace(",", "").replace("−", "-"))


def _places(number: str, source: Unit, target: Unit, result: float) -> int:
    """As precise as the given number, and at least two significant figures."""
    whole, point, decimals = number.replace(",", "").partition(".")
    if source.kind == "temperature":
        return len(decimals)
    given = len(decimals) if point else len(whole.rstrip("0")) - len(whole)
    comparable = math.floor(given + math.log10(2 * target.scale / source.scale))
    return max(comparable, 1 - math.floor(math.log10(abs(result)))) if result else 0


def _converted(numbers: list[str], source: Unit, target: Unit, precision: str, figures: str) -> list[str]:
    results = [(_float(number) - source.zero) * source.scale / target.scale + target.zero for number in numbers]
    if precision:
        places = int(precision)
    elif _PRECISION.fullmatch(figures) and results[0]:
        places = int(figures) - 1 - math.floor(math.log10(abs(results[0])))
    else:
        places = max(_places(number, source, target, result) for number, result in zip(numbers, results, strict=True))
    return [f"{rounded(result, places) + 0:,f}" for result in results]


def _grouped(number: str) -> str:
    whole, point, decimals = number.replace(",", "").partition(".")
    return f"{int(whole):,}{point}{decimals}" if whole.isdigit() else number


def _convert(call: Call) -> str:
    ranges = table("vocabulary")["ranges"]
    values = [value for value in call.positional() if value]
    numbers, joiners, at = values[:1], [], 1
    while at + 1 < len(values) and values[at] in ranges:
        joiners.append(ranges[values[at]])
        numbers.append(values[at + 1])
        at += 2
    if at >= len(values):
        return call.hole()
    code, *rest = values[at:]

    def measure(amounts: list[str], name: str) -> str:
        return "".join(amount + after for amount, after in zip(amounts, [*joiners, name], strict=True))

    source = _unit(code)
    if source is None or not all(map(_NUMBER.fullmatch, numbers)):
        return measure(numbers, source.name if source else f" {code}")
    given = measure([*map(_grouped, numbers)], source.name)
    if len(rest) > 1 and not joiners and _NUMBER.fullmatch(rest[0]) and (smaller := _unit(rest[1])):  # 6|ft|2|in
        given += rest[0] + smaller.name
        numbers = [f"{_float(numbers[0]) * source.scale / smaller.scale + _float(rest[0]):.1f}"]
        source, rest = smaller, rest[2:] or [source.usual_target]
    precision = next(filter(_PRECISION.fullmatch, rest), "")
    codes = (rest[0] if rest and rest[0] != precision else source.usual_target).split()
    others = [
        measure(_converted(numbers, source, target, precision, call.get("sigfig")), target.name)
        for target in map(_unit, codes)
        if target and target.kind == source.kind
    ]
    return _arranged(call, given, others)


def _arranged(call: Call, given: str, others: list[str]) -> str:
    display = call.get("disp", "order")
    if not others:
        return given
    if display in ("out", "output only"):
        return others[0]
    if display == "or":
        return "或".join([given, *others])
    first, *bracketed = [others[0], given, *others[1:]] if display == "flip" else [given, *others]
    return f"{first}（{'；'.join(bracketed)}）"


RENDERERS: dict[str, Renderer] = {"convert": _convert}
