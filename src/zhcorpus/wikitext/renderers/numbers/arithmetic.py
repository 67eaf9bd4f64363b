"""Numbers as the wiki reckons and writes them: `#expr`, rounding, and groups of digits."""

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

_TOKEN = re.compile(r"[0-9.]+|[a-z]+|<=|>=|<>|!=|[^ \t\n]")
_FIGURE = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]*")  # Of 1.2.3, the wiki reads 1.2.
_SPELLINGS = {"−": "-", "&minus;": "-", "&lt;": "<", "&gt;": ">"}
_MAX_TOKENS = 200
_MAX_EXACT = 2**53
_MAX_PLACES = 22
_WHOLE_NUMBER = re.compile(r"(?<![0-9.,])[1-9][0-9]{3,30}(?![0-9])")


def group_digits(text: str) -> str:
    """1234567.8912 becomes 1,234,567.8912."""
    return _WHOLE_NUMBER.sub(lambda number: f"{int(number[0]):,}", text)


def rounded(value: float, places: int) -> Decimal:
    """Halves round away from zero, as on the wiki."""
    return Decimal(f"{value:.14g}").scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)


class BadExpression(Exception):
    """The wiki shows an error message for it."""


class UnknownResult(Exception):
    """The result is infinite, or depends on how PHP handles the very large and the very small."""


def _power(base: float, exponent: float) -> float:
    try:
        power = math.pow(base, exponent)
    except ValueError as error:
        raise UnknownResult from error
    return int(power) if isinstance(base, int) and isinstance(exponent, int) and exponent >= 0 else power


def _quotient(a: float, b: float) -> float:
    return a // b if isinstance(a, int) and isinstance(b, int) and a % b == 0 else a / b


def _remainder(a: float, b: float) -> int:
    return int(math.fmod(_checked(int(a)), _checked(int(b))))


def _round(value: float, places: float) -> float:
    if abs(places) > _MAX_PLACES:
        raise UnknownResult
    if abs(value) * 10 ** int(places) >= 1e15:  # A float has no digit left to round.
        return float(value)
    return float(Decimal(f"{value:.15g}").scaleb(int(places)).to_integral_value(ROUND_HALF_UP).scaleb(-int(places)))


def _to_whole(function: Callable[[float], int]) -> Callable[[float], float]:
    """The result is a float, and keeps its sign even if it is zero."""
    return lambda value: math.copysign(function(value), value)


# As in PHP, a value is a float unless `trunc`, `mod` or a comparison has made it an integer. They are written apart.
_CONSTANTS = {"pi": math.pi, "e": math.e}
_UNARY: dict[str, tuple[int, Callable[[float], float]]] = {
    "-": (10, operator.neg),
    "+": (10, operator.pos),
    "not": (9, operator.not_),
    "abs": (9, abs),
    "ln": (9, math.log),
    "ceil": (9, _to_whole(math.ceil)),
    "floor": (9, _to_whole(math.floor)),
    **{name: (9, getattr(math, name)) for name in ("trunc", "exp", "sqrt")},
    **{name: (9, getattr(math, name)) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
}
_BINARY: dict[str, tuple[int, Callable[[float, float], float]]] = {
    "e": (10, lambda a, b: a * _power(10, b)),
    "^": (8, _power),
    "*": (7, operator.mul),
    "/": (7, _quotient),
    "div": (7, _quotient),
    "mod": (7, _remainder),
    "fmod": (7, math.fmod),
    "+": (6, operator.add),
    "-": (6, operator.sub),
    "round": (5, _round),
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


def reckon(expression: str) -> float:
    """The value that `#expr` gives. Raises `BadExpression` or `UnknownResult` if there is none."""
    for written, sign in _SPELLINGS.items():
        expression = expression.replace(written, sign)
    tokens = _TOKEN.findall(expression.lower())[::-1]
    if len(tokens) > _MAX_TOKENS or ")(" in "".join(tokens):  # The wiki passes over empty brackets.
        raise UnknownResult
    try:
        value = _expression(tokens, 0)
    except OverflowError as error:
        raise UnknownResult from error
    except (ZeroDivisionError, ValueError) as error:  # An example of the second is `sqrt -1`.
        raise BadExpression from error
    if tokens:
        raise BadExpression
    return value


def evaluate(expression: str) -> float | None:
    """The value of an expression, or None if it has none that we know."""
    try:
        return float(reckon(expression))
    except (BadExpression, UnknownResult):
        return None


def _checked(value: float) -> float:
    if not math.isfinite(value) or (isinstance(value, int) and abs(value) >= _MAX_EXACT):
        raise UnknownResult
    return int(value) if isinstance(value, bool) else value


def _expression(tokens: list[str], binds_above: int) -> float:
    """Take one operand off the end of `tokens`, and then every operator that binds above the given level."""
    token = tokens.pop() if tokens else ""
    if token == "(":
        value = _expression(tokens, 0)
        if not tokens or tokens.pop() != ")":
            raise BadExpression
    elif token in _UNARY:
        level, function = _UNARY[token]
        value = _checked(function(_expression(tokens, level)))
    elif token in _CONSTANTS:
        value = _CONSTANTS[token]
    elif figure := _FIGURE.match(token):
        value = _checked(float("0" + figure[0]))
    else:
        raise BadExpression
    while tokens and tokens[-1] in _BINARY and _BINARY[tokens[-1]][0] > binds_above:
        level, operation = _BINARY[tokens.pop()]
        value = _checked(operation(value, _expression(tokens, level)))
    return value
