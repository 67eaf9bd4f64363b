"""Templates for countries and coordinates."""

import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.data import rows
from zhcorpus.wikitext.renderers.call import Call, Renderer

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]*)?")
_CODE = re.compile(r"([A-Z]{2,5})(?:-[0-9]{4})?")  # `ROC-1912` shows an older flag with the same name


def is_country_code(name: str) -> bool:
    code = _CODE.fullmatch(name)
    return code is not None and code[1] in rows("countries")


def _country(call: Call, name: str) -> str:
    """The Chinese name for a code or an English name. The wiki never shows an English name that we do not know."""
    code = _CODE.fullmatch(name)
    row = rows("countries").get(code[1] if code else name)
    if row:
        return row[0]
    if name.isascii():
        return call.hole()
    return name


def country_by_name(call: Call) -> str:
    return call.get("name") or _country(call, call.name)


def _country_in(key: str) -> Renderer:
    return lambda call: call.get("name") or _country(call, call.get(key))


def _flag_alone(call: Call) -> str:
    """A flag is a picture. Its alternative text is the country's name, which counts in a cell of a table."""
    name = _country(call, call.get("1"))
    return marks.NOTHING if marks.ANY.search(name) else f"[[File:Flag.svg|22px|alt={name}]]"


def _athlete(call: Call) -> str:
    if not call.get("2"):
        return call.get("1")
    return f"{call.get('1')}（{_country(call, call.get('2'))}）"


def _coordinates(call: Call) -> str:
    if call.get("display") in ("title", "t"):
        return ""
    angles, numbers = [], []
    for value in call.positional():
        if _NUMBER.fullmatch(value):
            numbers.append(value)
        elif value.upper() in ("N", "S", "E", "W"):
            angles.append("".join(n + unit for n, unit in zip(numbers, "°′″", strict=False)) + value.upper())
            numbers = []
    if not angles and len(numbers) == 2:
        angles = [f"{n.lstrip('-')}°{sides[n[0] == '-']}" for n, sides in zip(numbers, ("NS", "EW"), strict=True)]
    return " ".join(angles) if len(angles) == 2 else call.hole()


RENDERERS: dict[str, Renderer] = {
    "country": _country_in("1"),
    "flag_alone": _flag_alone,
    "youth_team": _country_in("2"),  # The first argument is the age limit.
    "athlete": _athlete,
    "coordinates": _coordinates,
}
