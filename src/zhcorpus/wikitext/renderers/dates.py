"""Templates for dates, lifespans, ages and durations. An age is reckoned to the day of the revision."""

import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.renderers.call import Call, Renderer
from zhcorpus.wikitext.renderers.patterns import joined

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<name>{'|'.join(MONTHS)})[a-z]*\.?"
_FORMS = [
    re.compile(form, re.I)
    for form in (
        r"(?P<year>[0-9]{3,4})(?:[-/年.] ?(?P<month>[0-9]{1,2})(?:[-/月.] ?(?P<day>[0-9]{1,2}))?)?[年月日]?",
        r"(?P<year>[0-9]{4})(?P<month>[0-9]{2})(?P<day>[0-9]{2})",
        rf"(?:(?P<day>[0-9]{{1,2}}) )?{_MONTH},? (?P<year>[0-9]{{3,4}})",
        rf"{_MONTH} (?P<day>[0-9]{{1,2}}),? (?P<year>[0-9]{{3,4}})",
    )
]
_NUMBER = re.compile(r"(-?[0-9]{1,6})[年月日]?")
_MAX_RELEASES = 8

Parts = list[int]  # It holds a year, perhaps a month, and perhaps a day.


def date_parts(text: str) -> Parts:
    """Read a date such as 2020-03-04, 2020年3月 or 4 March 2020. For any other text, the list is empty."""
    for form in _FORMS:
        found = form.fullmatch(text.strip())
        if found:
            fields = found.groupdict()
            if "name" in fields:
                fields["month"] = MONTHS.index(fields["name"].lower()) + 1
            numbers = [int(fields[name] or 0) for name in ("year", "month", "day")]
            return numbers[: [*numbers, 0].index(0)]
    return []


def _is_whole_date(text: str) -> bool:
    return len(date_parts(text)) > 1


def _parts(call: Call, first: int, count: int = 3) -> Parts:
    """The date that starts at the numbered argument `first`."""
    if _is_whole_date(call.get(str(first))):
        return date_parts(call.get(str(first)))
    parts: Parts = []
    for position in range(first, first + count):
        value = call.get(str(position))
        if len(parts) == 1 and value[:3].lower() in MONTHS:
            value = str(MONTHS.index(value[:3].lower()) + 1)
        number = _NUMBER.fullmatch(value)
        if not number or not int(number[1]):
            break
        parts.append(int(number[1]))
    return parts


def _first_date(call: Call) -> Parts:
    named = "-".join(call.get(*keys) for keys in (("year", "y"), ("month", "m"), ("day", "d")))
    return _parts(call, 1) or date_parts(named.rstrip("-"))


def _second_date(call: Call) -> Parts:
    return _parts(call, 2 if _is_whole_date(call.get("1")) else 4)


def _written(parts: Parts) -> str:
    return "".join(f"{number}{unit}" for number, unit in zip(parts, "年月日", strict=False)).replace("-", "前")


def _today(call: Call) -> Parts:
    today = call.page.date
    return [today.year, today.month, today.day] if today else []


def _years(start: Parts, end: Parts) -> str:
    """Whole years between two dates. There are two figures where it depends on a day that is not given."""
    if not start or not end:
        return ""
    known = min(len(start), len(end))
    years = end[0] - start[0] - (end[1:known] < start[1:known])
    if start[0] < 0 < end[0]:  # There is no year 0.
        years -= 1
    if years < 0:
        return ""
    if years and known < 3 and end[1:known] == start[1:known]:
        return f"{years - 1}－{years}"
    return str(years)


def _shown(call: Call, date: Parts) -> str:
    return _written(date) or call.get("1") or call.hole()


def _with_age(call: Call, date: Parts, age: str) -> str:
    if age:
        return f"{_shown(call, date)}（{age}岁）"
    return _shown(call, date)


def _birth_and_age(call: Call) -> str:
    born = _first_date(call)
    return _with_age(call, born, _years(born, date_parts(call.get("death-year")) or _today(call)))


def _death_and_age(call: Call) -> str:
    died = _first_date(call)
    return _with_age(call, died, _years(_second_date(call), died))


def _death_year_and_age(call: Call) -> str:
    died = _parts(call, 1, 1) + _parts(call, 3, 1)
    return _with_age(call, died, _years(_parts(call, 2, 1), died))


def _age(call: Call) -> str:
    return _years(_first_date(call), _second_date(call) or _today(call)) or call.hole()


def _lifespan(call: Call) -> str:
    born = call.get("1") + call.get("2")
    died = call.get("3") + call.get("4")
    if not born and not died:
        return ""
    return f"{born}－{died}"


def _as_of(call: Call) -> str:
    when = _shown(call, _first_date(call))
    if call.get("since"):
        return call.get("alt") or f"自{when}起"
    if call.get("bare"):
        return call.get("alt") or when
    return call.get("alt") or f"截至{when}"


def _releases(call: Call) -> str:
    """Each release takes four arguments: a year, a month, a day and a place."""
    releases = []
    for first in range(1, 4 * _MAX_RELEASES, 4):
        date, place = _written(_parts(call, first)), call.get(str(first + 3))
        if date:
            releases.append(f"{date}（{place}）" if place else date)
    return joined("、", *releases) or call.hole()


def _game_releases(call: Call) -> str:
    """Each release takes two arguments: a region, or its code, and a date."""
    arguments, lines = call.positional(), []
    for region, date in zip(arguments[::2], arguments[1::2], strict=False):
        if date:
            lines.append(joined("：", table("boxes")["game_regions"].get(region, region), date))
    return joined(marks.BREAK, *lines) or call.hole()


def _two_digits(number: str) -> str:
    whole, point, fraction = number.partition(".")
    return whole.zfill(2) + point + fraction


def _duration(call: Call) -> str:
    """A length of time is given whole, as in 4:05, or as its hours, minutes and seconds."""
    if call.has("duration"):
        return call.get("duration")
    hours, minutes, seconds = call.get("1", "h"), call.get("2", "m"), call.get("3", "s")
    if not (hours.isdecimal() or minutes or seconds):
        return hours
    if hours:
        return f"{hours}:{_two_digits(minutes)}:{_two_digits(seconds)}"
    return f"{minutes or 0}:{_two_digits(seconds)}"


RENDERERS: dict[str, Renderer] = {
    "date": lambda call: _shown(call, _first_date(call)),
    "birth_and_age": _birth_and_age,
    "death_and_age": _death_and_age,
    "death_year_and_age": _death_year_and_age,
    "age": _age,
    "lifespan": _lifespan,
    "duration": _duration,
    "as_of": _as_of,
    "releases": _releases,
    "game_releases": _game_releases,
    "year": lambda call: call.get("1").removesuffix("年") + "年",
}
