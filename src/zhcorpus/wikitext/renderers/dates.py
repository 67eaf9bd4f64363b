"""Templates for dates, lifespans and ages. An age is reckoned to the day of the revision."""

import datetime
import re

from zhcorpus.wikitext.expand.call import Call, Renderer

_DATE = re.compile(r"([0-9]{4})[-/年.]\s*([0-9]{1,2})(?:[-/月.]\s*([0-9]{1,2}))?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
Parts = list[int]  # a year, perhaps a month, perhaps a day


def parse_date(text: str) -> datetime.date | None:
    found = _DATE.match(text)
    try:
        return datetime.date(int(found[1]), int(found[2]), int(found[3] or 1)) if found else None
    except ValueError:
        return None


def _parts(call: Call, first: int, count: int = 3) -> Parts:
    parts: Parts = []
    for position in range(first, first + count):
        value = call.get(str(position))
        if not parts and (whole := _DATE.match(value)):
            return [int(part) for part in whole.groups() if part]
        if len(parts) == 1 and value[:3].lower() in _MONTHS:
            value = str(_MONTHS.index(value[:3].lower()) + 1)
        number = re.fullmatch(r"(-?[0-9]{1,6})[年月日]?", value)
        if not number or not int(number[1]):
            break
        parts.append(int(number[1]))
    return parts


def _named(call: Call) -> Parts:
    values = (call.get(key) for key in ("year", "month", "day"))
    return [int(value) for value in values if re.fullmatch("[0-9]{1,6}", value)]


def _written(parts: Parts) -> str:
    return "".join(f"{number}{unit}" for number, unit in zip(parts, "年月日", strict=False)).replace("-", "前")


def _today(call: Call) -> Parts:
    today = call.page.date
    return [today.year, today.month, today.day] if today else []


def _years(start: Parts, end: Parts) -> str:
    """Whole years between two dates: two figures where it depends on a day that is not given."""
    if not start or not end:
        return ""
    known = min(len(start), len(end))
    years = end[0] - start[0] - (end[1:known] < start[1:known])
    if years < 0:
        return ""
    return f"{years - 1}－{years}" if years and known < 3 and end[1:known] == start[1:known] else str(years)


def _with_age(call: Call, shown: Parts, age: str) -> str:
    return (_written(shown) or call.get("1") or call.hole()) + (f"（{age}岁）" if age else "")


def _date(call: Call) -> str:
    return _written(_parts(call, 1) or _named(call)) or call.get("1") or _written(_today(call)) or call.hole()


def _birth_and_age(call: Call) -> str:
    born = _parts(call, 1) or _named(call)
    return _with_age(call, born, _years(born, _today(call)))


def _death_and_age(call: Call) -> str:
    died = _parts(call, 1)
    return _with_age(call, died, _years(_parts(call, 2 if _DATE.match(call.get("1")) else 4), died))


def _death_year_and_age(call: Call) -> str:
    died = _parts(call, 1, 1) + _parts(call, 3, 1)
    return _with_age(call, died, _years(_parts(call, 2, 1), died))


def _age(call: Call) -> str:
    until = _parts(call, 2 if _DATE.match(call.get("1")) else 4)
    return _years(_parts(call, 1) or _named(call), until or _today(call)) or call.hole()


def _lifespan(call: Call) -> str:
    born = call.get("1", "b1") + call.get("2", "b2")
    died = call.get("3", "d1") + call.get("4", "d2")
    return f"{born or '？'}—{died}" if born or died else ""


def _as_of(call: Call) -> str:
    when = _written(_parts(call, 1)) or call.get("1") or call.hole()
    if call.get("bare"):
        return call.get("alt") or when
    return call.get("alt") or ("自" + when + "起" if call.get("since") else "截至" + when)


RENDERERS: dict[str, Renderer] = {
    "date": _date,
    "birth_and_age": _birth_and_age,
    "death_and_age": _death_and_age,
    "death_year_and_age": _death_year_and_age,
    "age": _age,
    "lifespan": _lifespan,
    "as_of": _as_of,
}
