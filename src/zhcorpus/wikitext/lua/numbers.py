"""The modules that infoboxes use to find a number in a value, or to choose among numbers."""

import re
from collections.abc import Callable
from functools import partial

from zhcorpus.wikitext.renderers.call import Call, Renderer
from zhcorpus.wikitext.renderers.numbers.arithmetic import evaluate

_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]+)?")


def _first_number(call: Call) -> str:
    if call.page.has_unknown(call.get("1")):
        return call.hole()
    found = _NUMBER.search(call.get("1").replace(",", ""))
    return found[0] if found else "0"


def _has_number(call: Call) -> str:
    if call.page.has_unknown(call.get("1")):
        return call.hole()
    return "1" if _NUMBER.search(call.get("1")) else ""


def _extreme(choose: Callable[[list[float]], float], call: Call) -> str:
    """Each argument may be an expression. One that gives no number is left out."""
    expressions = call.numbered()
    if any(map(call.page.has_unknown, expressions)):
        return call.hole()
    values = [value for value in map(evaluate, expressions) if value is not None]
    return f"{choose(values) + 0:.14g}" if values else ""


RENDERERS: dict[str, Renderer] = {
    "first_number": _first_number,
    "has_number": _has_number,
    "largest": partial(_extreme, max),
    "smallest": partial(_extreme, min),
}
