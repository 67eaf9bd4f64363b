"""`#time`, and the magic words for today's date. "Now" is the start of the day of the page's revision."""

import calendar
import datetime
import re
from collections.abc import Callable

from zhcorpus.wikitext.expand.arguments import Arguments, Function
from zhcorpus.wikitext.renderers.dates import date_parts

_CODE = re.compile(r'"([^"]*)"|\\(.)|(x[nNg]?.?|[A-Za-z])', re.S)
_CLOCK = re.compile(r"[ T]([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?Z?")
_SHIFT = re.compile(r"\s*([-+])\s*([0-9]{1,6})\s*(second|minute|hour|day|week|month|year)s?\s*$", re.I)
_HAS_CHINESE = re.compile(r"[^\0-~]")
_WEEKDAYS = "一二三四五六日"
_MAX_LENGTH = 200

Field = Callable[[datetime.datetime], object]
_NUMBERS: dict[str, Field] = {
    "Y": lambda when: f"{when.year:04}",
    "y": lambda when: f"{when.year % 100:02}",
    "L": lambda when: int(calendar.isleap(when.year)),
    "o": lambda when: when.isocalendar().year,
    "n": lambda when: when.month,
    "m": lambda when: f"{when.month:02}",
    "t": lambda when: calendar.monthrange(when.year, when.month)[1],
    "j": lambda when: when.day,
    "d": lambda when: f"{when.day:02}",
    "z": lambda when: when.timetuple().tm_yday - 1,
    "W": lambda when: f"{when.isocalendar().week:02}",
    "N": lambda when: when.isoweekday(),
    "w": lambda when: when.isoweekday() % 7,
    "G": lambda when: when.hour,
    "H": lambda when: f"{when.hour:02}",
    "g": lambda when: when.hour % 12 or 12,
    "h": lambda when: f"{when.hour % 12 or 12:02}",
    "i": lambda when: f"{when.minute:02}",
    "s": lambda when: f"{when.second:02}",
    "U": lambda when: calendar.timegm(when.timetuple()),
}
_CHINESE_NAMES: dict[str, Field] = {
    "F": lambda when: f"{when.month}月",
    "M": lambda when: f"{when.month}月",
    "l": lambda when: "星期" + _WEEKDAYS[when.weekday()],
    "D": lambda when: _WEEKDAYS[when.weekday()],
}
_OTHER_CODES = "xaAceIOPTZr"  # MediaWiki knows these too. Any other letter stands for itself.


def _formatted(pattern: str, when: datetime.datetime, arguments: Arguments) -> str:
    fields = _NUMBERS
    if arguments.origin.library.is_in_chinese and arguments[2][:2] in ("", "zh"):
        fields = _NUMBERS | _CHINESE_NAMES
    pieces = []
    done = 0
    for code in _CODE.finditer(pattern):
        pieces.append(pattern[done : code.start()])
        done = code.end()
        quoted, escaped, letters = code.groups()
        letter = (letters or "").removeprefix("xn").removeprefix("xN")
        if letter in fields:
            pieces.append(str(fields[letter](when)))
        elif letter and (letter[0] in _OTHER_CODES or letter in _CHINESE_NAMES):
            return arguments.origin.hole()
        else:
            pieces.append(quoted or escaped or letter)
    return "".join(pieces) + pattern[done:]


def _moment(text: str, today: datetime.date | None) -> datetime.datetime | None:
    """Read a date, perhaps with a time and with shifts such as `+1 day`. Raises ValueError if there is no such day."""
    shift = _SHIFT.search(text)
    if shift:
        start = _moment(text[: shift.start()], today)
        return start and _shifted(start, int(shift[1] + shift[2]), shift[3].lower())
    if text.lower() in ("", "now", "today"):
        return datetime.datetime(today.year, today.month, today.day) if today else None

    clock = _CLOCK.search(text)
    hour, minute, second = (int(part or 0) for part in clock.groups()) if clock else (0, 0, 0)
    parts = date_parts(text[: clock.start()] if clock else text)
    if len(parts) == 1 and today:  # A year alone means today's date in that year.
        parts += today.month, today.day
    if not parts:
        return None
    year, month, day = [*parts, 1, 1][:3]
    return datetime.datetime(year, month, day, hour, minute, second)


def _shifted(when: datetime.datetime, amount: int, unit: str) -> datetime.datetime:
    if unit not in ("month", "year"):
        return when + datetime.timedelta(**{unit + "s": amount})
    year, month = divmod(when.year * 12 + when.month - 1 + amount * (12 if unit == "year" else 1), 12)
    return when.replace(year=year, month=month + 1, day=1) + datetime.timedelta(days=when.day - 1)


def _time(arguments: Arguments) -> str:
    pattern, text = arguments[0], arguments[1]
    if len(pattern) + len(text) > _MAX_LENGTH or _HAS_CHINESE.search(text):  # The wiki reads no 2020年3月 either.
        return arguments.failure(text)
    try:
        when = _moment(text, arguments.origin.page.date)
    except (ValueError, OverflowError):
        return arguments.origin.error()
    if when is None:
        return arguments.origin.hole()
    return _formatted(pattern, when, arguments)


def _today(pattern: str) -> Function:
    def function(arguments: Arguments) -> str:
        when = _moment("now", arguments.origin.page.date)
        if when is None:
            return arguments.origin.hole()
        return _formatted(pattern, when, arguments)

    return function


_UNITS = {
    "YEAR": "Y",
    "MONTH": "m",
    "MONTH1": "n",
    "MONTH2": "m",
    "MONTHNAME": "F",
    "MONTHABBREV": "M",
    "WEEK": "W",
    "DAY": "j",
    "DAY2": "d",
    "DAYNAME": "l",
    "DOW": "w",
    "TIMESTAMP": "YmdHis",
}
FUNCTIONS: dict[str, Function] = {"#time": _time, "#timel": _time}
WORDS = {when + unit: _today(code) for when in ("CURRENT", "LOCAL", "REVISION") for unit, code in _UNITS.items()}
