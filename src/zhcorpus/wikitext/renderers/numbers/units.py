"""`{{convert}}`: a measure, and the same in another unit."""

import math
import re
from dataclasses import dataclass

from zhcorpus.wikitext.data import rows, table
from zhcorpus.wikitext.renderers.call import Call, Renderer
from zhcorpus.wikitext.renderers.numbers.arithmetic import rounded

_NUMBER = re.compile(r"[-−+]?(?:[0-9][0-9,]{0,24}(?:\.[0-9]{0,15})?|\.[0-9]{1,15})")
_PRECISION = re.compile(r"-?[0-9]")
_MULTIPLE = re.compile(r"e(3|6|9)(.+)")
_PERIODS = {"s": "秒", "min": "分钟", "h": "小时", "d": "天", "a": "年", "yr": "年"}
_ONLY_THE_NUMBER = ("number", "output number only")
_ONLY_THE_RESULT = ("out", "output only")


@dataclass(frozen=True)
class Unit:
    name: str
    kind: str
    scale: float  # of the kind's base unit
    usual_target: str
    zero: float = 0.0  # where the base unit's zero lies in this one: for temperatures


def _listed_unit(code: str) -> Unit | None:
    row = rows("units").get(code)
    if row is None:
        return None
    name, kind, scale, target, *zero = row
    return Unit(name, kind, float(scale), target, *map(float, zero))


def _unit(code: str) -> Unit | None:
    """Besides those in the table, there are multiples such as `e6m3`, and rates such as `oilbbl/d`."""
    if code in rows("units"):
        return _listed_unit(code)
    amount, slash, period = code.partition("/")
    if slash:
        unit = _unit(amount)
        if unit is None or period not in _PERIODS:
            return None
        return Unit(f"{unit.name}每{_PERIODS[period]}", f"{unit.kind}/{period}", unit.scale, "")
    multiple = _MULTIPLE.fullmatch(code)
    unit = _listed_unit(multiple[2]) if multiple else None
    if multiple is None or unit is None:
        return None
    return Unit(f"×10<sup>{multiple[1]}</sup>{unit.name}", unit.kind, unit.scale * 10 ** int(multiple[1]), "")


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
    return f"{int(whole):,}{point}{decimals}" if whole.isdigit() and _NUMBER.fullmatch(number) else number


def _convert(call: Call) -> str:
    return _measure(call, [value for value in call.positional() if value])


def _height(call: Call) -> str:
    values: list[str] = []
    for unit in ("m", "cm", "ft", "in"):
        if call.get(unit):
            values += call.get(unit), unit
    return _measure(call, values)


def _measure(call: Call, values: list[str]) -> str:
    """`values` are a number or a range, its unit, and perhaps the units and the precision to convert to."""
    ranges = table("vocabulary")["ranges"]
    numbers, joiners, at = values[:1], [], 1
    while at + 1 < len(values) and values[at] in ranges:
        joiners.append(ranges[values[at]])
        numbers.append(values[at + 1])
        at += 2
    source = _unit(values[at]) if at < len(values) else None
    if source is None:
        return call.hole()
    rest = values[at + 1 :]
    display = call.get("disp", "order")

    def written(amounts: list[str], unit: Unit) -> str:
        name = "" if display in _ONLY_THE_NUMBER else unit.name
        return "".join(amount + after for amount, after in zip(amounts, [*joiners, name], strict=True))

    given = written([*map(_grouped, numbers)], source)
    if not all(map(_NUMBER.fullmatch, numbers)):
        return _arranged(call, given, [])
    smaller = _unit(rest[1]) if len(rest) > 1 and not joiners and _NUMBER.fullmatch(rest[0]) else None
    if smaller:  # An example is 6|ft|2|in.
        given += rest[0] + smaller.name
        numbers = [f"{_float(numbers[0]) * source.scale / smaller.scale + _float(rest[0]):.1f}"]
        source, rest = smaller, rest[2:] or [source.usual_target]
    precision = next(filter(_PRECISION.fullmatch, rest), "")
    codes = rest[0] if rest and rest[0] != precision else source.usual_target
    others = []
    for target in map(_unit, codes.split()):
        if target and target.kind == source.kind:
            others.append(written(_converted(numbers, source, target, precision, call.get("sigfig")), target))
    return _arranged(call, given, others)


def _arranged(call: Call, given: str, others: list[str]) -> str:
    display = call.get("disp", "order")
    if display in _ONLY_THE_NUMBER + _ONLY_THE_RESULT:
        return others[0] if others else call.hole()
    if not others:
        return given
    if display == "or":
        return "或".join([given, *others])
    if display == "flip":
        given, others[0] = others[0], given
    return f"{given}（{'；'.join(others)}）"


RENDERERS: dict[str, Renderer] = {"convert": _convert, "height": _height}
