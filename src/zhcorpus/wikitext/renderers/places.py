"""Templates for countries and coordinates."""

import re

from zhcorpus.wikitext.data import rows
from zhcorpus.wikitext.expand.call import Call, Renderer

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]*)?")
_CODE = re.compile(r"([A-Z]{2,5})(?:-[0-9]{4})?")  # `ROC-1912` shows an older flag with the same name


def is_country_code(name: str) -> bool:
    code = _CODE.fullmatch(name)
    return code is not None and code[1] in rows("countries")


def _country(name: str) -> str:
    """The Chinese name for a code or an English name. Anything else is taken for a name already."""
    return rows("countries").get(name.partition("-")[0] if _CODE.fullmatch(name) else name, [name])[0]


def country_by_name(call: Call) -> str:
    return call.get("name") or _country(call.name)


def _country_by_argument(call: Call) -> str:
    return call.get("name") or _country(call.get("1"))


def _athlete(call: Call) -> str:
    return call.get("1") + (f"（{_country(call.get('2'))}）" if call.get("2") else "")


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


RENDERERS: dict[str, Renderer] = {"country": _country_by_argument, "athlete": _athlete, "coordinates": _coordinates}
