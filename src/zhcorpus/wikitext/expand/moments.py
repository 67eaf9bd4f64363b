"""Reading a date and a time as `#time` does. PHP knows many more forms than these, so any other is unknown."""

import calendar
import re
from datetime import date, datetime, timedelta

from zhcorpus.wikitext.renderers.dates import MONTHS

_NAME = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
_YEAR, _MONTH, _DAY = r"(?P<year>\d{4})", r"(?P<month>0?\d|1[0-2])", r"(?P<day>[0-2]?\d|3[01])"
_HOUR, _MINUTE, _SECOND = r"(?P<hour>[01]?\d|2[0-3])", r"(?P<minute>[0-5]\d)", r"(?P<second>[0-5]\d)"
_ZONE = r"z|utc|gmt|(?P<sign>[-+])(?P<zone_hours>0\d|1[0-4]|\d(?!\d))(?::?(?P<zone_minutes>[0-5]\d))?"
_CLOCK = rf"{_HOUR}:{_MINUTE}(?::{_SECOND})?(?: ?(?P<half>[ap])m(?= |$))?(?: ?(?:{_ZONE}))?"
_SHIFT = re.compile(r"(?:^| (?=-)| ?(?=\+))([-+]) ?(\d{1,6}) ?(second|minute|hour|day|week|month|year)s?$", re.A)
_DIGITS = rf"{_YEAR}(?P<month>0\d|1[0-2])(?P<day>[0-2]\d|3[01])"
_FORMS = [
    re.compile(form, re.A)
    for form in (
        rf"{_YEAR}-{_MONTH}-{_DAY}(?:[ t]{_CLOCK})?",
        rf"{_YEAR}/{_MONTH}/{_DAY}(?: {_CLOCK})?",
        rf"{_DAY} {_NAME} {_YEAR}(?: {_CLOCK})?",
        rf"{_NAME} {_DAY},? {_YEAR}(?: {_CLOCK})?",
        rf"{_DIGITS}(?:(?P<hour>[01]\d|2[0-3]){_MINUTE}{_SECOND})?",
        rf"{_YEAR}-{_MONTH}",
        rf"{_NAME} {_YEAR}",
        rf"{_NAME} {_DAY}",
        rf"{_DAY} {_NAME}",
        rf"{_CLOCK}",
        "|now|today",
    )
]
_A_YEAR = re.compile(_YEAR, re.A)
_NO_SUCH_DAY = re.compile(r"\d{4}-(?:(?:1[3-9]|[2-9]\d)-\d\d|\d\d-(?:3[2-9]|[4-9]\d))", re.A)


class BadTime(Exception):
    """The wiki shows an error message for it."""


def read_moment(text: str, today: date | None) -> datetime | None:
    """The moment in UTC that a text such as `4 March 2020 3:05 PM +1 day` names, or None if we cannot tell."""
    if not text.isascii() or _NO_SUCH_DAY.fullmatch(text):  # The wiki reads no 2020年3月 either.
        raise BadTime
    text = text.lower()
    if "m+" in text:  # PHP wants a space after AM or PM.
        return None
    months, shift = 0, timedelta()
    if _A_YEAR.fullmatch(text) and today:  # A year alone means today's date in that year.
        text += f"-{today.month}-{today.day}"
    while found := _SHIFT.search(text):
        text, amount, unit = text[: found.start()], int(found[1] + found[2]), found[3]
        if unit in ("month", "year"):
            months += amount * (12 if unit == "year" else 1)
        else:
            shift += timedelta(**{unit + "s": amount})
    for form in _FORMS:
        if found := form.fullmatch(text):
            return _moment({name: value for name, value in found.groupdict().items() if value}, today, months, shift)
    return None


def _moment(fields: dict[str, str], today: date | None, months: int, shift: timedelta) -> datetime | None:
    """A month or a day that is too large or too small carries over, so 2020-02-30 is the first of March."""
    if "name" in fields:
        fields["month"] = str(MONTHS.index(fields["name"][:3]) + 1)
    if "year" not in fields:
        if today is None:
            return None
        fields = {"year": str(today.year), "month": str(today.month), "day": str(today.day)} | fields
    year, month, day = (int(fields.get(name, 1)) for name in ("year", "month", "day"))
    clock = _time_of_day(fields)
    if clock is None or not 1 <= year + (months + month - 1) // 12 <= date.max.year or year == 0:
        return None
    if months and not (month and 1 <= day <= calendar.monthrange(year, month)[1]):
        return None
    year, month = divmod(year * 12 + month - 1 + months, 12)
    try:
        return datetime(year, month + 1, 1) + timedelta(days=day - 1) + clock + shift
    except OverflowError:
        return None


def _time_of_day(fields: dict[str, str]) -> timedelta | None:
    hour, minute, second, zone_hours, zone_minutes = (
        int(fields.get(name, 0)) for name in ("hour", "minute", "second", "zone_hours", "zone_minutes")
    )
    if "half" in fields:
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + 12 * (fields["half"] == "p")
    zone = timedelta(hours=zone_hours, minutes=zone_minutes)
    return timedelta(hours=hour, minutes=minute, seconds=second) + (zone if fields.get("sign") == "-" else -zone)
