"""Numbers as the wiki reckons and writes them: `#expr`, rounding, and groups of digits."""

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

_TOKEN = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+|[a-z]+|<=|>=|<>|!=|\S")
_MAX_TOKENS = 300
_WHOLE_NUMBER = re.compile(r"(?<![0-9.,])[1-9][0-9]{3,30}(?![0-9])")


def group_digits(text: str) -> str:
    """1234567.8912 becomes 1,234,567.8912."""
    return _WHOLE_NUMBER.sub(lambda number: f"{int(number[0]):,}", text)


def rounded(value: float, places: int) -> Decimal:
    """Halves round away from zero, as on the wiki."""
    return Decimal(f"{value:.14g}").scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)


_CONSTANTS = {"pi": math.pi, "e": math.e}
_UNARY: dict[str, tuple[int, Callable[[float], float]]] = {
    "-": (10, operator.neg),
    "+": (10, operator.pos),
    "not": (9, operator.not_),
    "abs": (9, abs),
    "ln": (9, math.log),
    **{name: (9, getattr(math, name)) for name in ("ceil", "floor", "trunc", "exp", "sqrt")},
    **{name: (9, getattr(math, name)) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
}
_BINARY: dict[str, tuple[int, Callable[[float, float], float]]] = {
    "e": (10, lambda a, b: a * math.pow(10, b)),
    "^": (8, math.pow),
    "*": (7, operator.mul),
    "/": (7, operator.truediv),
    "div": (7, operator.truediv),
    "mod": (7, lambda a, b: math.fmod(int(a), int(b))),
    "fmod": (7, math.fmod),
    "+": (6, operator.add),
    "-": (6, operator.sub),
    "round": (5, lambda a, b: float(rounded(a, int(b)))),
    "=": (4, operator.eq),
    "<>": (4, operator.ne),
    "!=": (4, operator.ne),
    "<": (4, operator.lt),
    ">": (4, operator.gt),
    "<=": (4, operator.le),
    ">=": (4, operator.ge),
    "and": (3, lambda a, b: bool(a and b)),
    "or": (2, lambda a, b: bool(a or b)),
}


def evaluate(expression: str) -> float | None:
    """None where the wiki would show an error."""
    tokens = _TOKEN.findall(expression.lower().replace("−", "-").replace("&minus;", "-"))[::-1]
    try:
        value = _expression(tokens, 0) if len(tokens) <= _MAX_TOKENS else math.nan
    except (ArithmeticError, ValueError, IndexError):
        return None
    return value if not tokens and math.isfinite(value) else None


def _expression(tokens: list[str], binds_above: int) -> float:
    """Take one operand off the end of `tokens`, and then every operator that binds above the given level."""
    token = tokens.pop()
    if token == "(":
        value = _expression(tokens, 0)
        if tokens.pop() != ")":
            raise ValueError(token)
    elif token in _UNARY:
        level, function = _UNARY[token]
        value = float(function(_expression(tokens, level)))
    else:
        value = _CONSTANTS.get(token) or float(token)
    while tokens and tokens[-1] in _BINARY and _BINARY[tokens[-1]][0] > binds_above:
        level, operation = _BINARY[tokens.pop()]
        value = float(operation(value, _expression(tokens, level)))
    return value
