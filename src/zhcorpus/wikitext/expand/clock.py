"""`#time`, and the magic words for today's date. "Now" is the start of the day of the page's revision."""

import calendar
import datetime
import re
from collections.abc import Callable

from zhcorpus.wikitext.expand.arguments import Arguments, Function, of_plain_text
from zhcorpus.wikitext.expand.moments import BadTime, read_moment
from zhcorpus.wikitext.library.wikis import CHINESE_WIKIPEDIA

_CODE = re.compile(r'"([^"]*)"|\\(.)|(x[no]?.?|[A-Za-z])', re.S)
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
    "a": lambda when: "am" if when.hour < 12 else "pm",
    "A": lambda when: "AM" if when.hour < 12 else "PM",
    "c": lambda when: when.isoformat() + "+00:00",
    "xoY": lambda when: when.year - 1911 if when.year > 1911 else None,  # This is the year of the Republic of China.
}
_CHINESE_NAMES: dict[str, Field] = {
    "F": lambda when: f"{when.month}月",
    "M": lambda when: f"{when.month}月",
    "xg": lambda when: f"{when.month}月",
    "l": lambda when: "星期" + _WEEKDAYS[when.weekday()],
    "D": lambda when: _WEEKDAYS[when.weekday()],
}
_OTHER_CODES = "xeIOPTZr"  # MediaWiki knows these too. Any other letter stands for itself.


def _formatted(pattern: str, when: datetime.datetime, arguments: Arguments) -> str:
    fields = _NUMBERS
    if arguments.origin.library.is_in_chinese and arguments[2] in ("", "zh"):
        fields = _NUMBERS | _CHINESE_NAMES
    pieces = []
    done = 0
    for code in _CODE.finditer(pattern):
        pieces.append(pattern[done : code.start()])
        done = code.end()
        quoted, escaped, letters = code.groups()
        letter = (letters or "").removeprefix("xn") or letters or ""
        if letter in fields and (value := fields[letter](when)) is not None:
            pieces.append(str(value))
        elif letter and (letter[0] in _OTHER_CODES or letter in _CHINESE_NAMES):
            return arguments.origin.hole()
        else:
            pieces.append(quoted or escaped or letter)
    return "".join(pieces) + pattern[done:]


def _time(arguments: Arguments) -> str:
    pattern, text = arguments[0], arguments[1]
    if len(pattern) + len(text) > _MAX_LENGTH or arguments[3]:
        return arguments.origin.hole()
    try:
        when = read_moment(text, arguments.origin.page.date)
    except BadTime:
        return arguments.origin.error()
    if when is None:
        return arguments.origin.hole()
    return _formatted(pattern, when, arguments)


def _local_time(arguments: Arguments) -> str:
    """Chinese Wikipedia keeps UTC. The dump does not tell another wiki's time zone."""
    return _time(arguments) if arguments.origin.library.wiki == CHINESE_WIKIPEDIA else arguments.origin.hole()


def _today(pattern: str) -> Function:
    def function(arguments: Arguments) -> str:
        when = read_moment("now", arguments.origin.page.date)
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
    "DAY": "j",
    "DAY2": "d",
    "DAYNAME": "l",
    "DOW": "w",
    "TIMESTAMP": "YmdHis",
}
FUNCTIONS: dict[str, Function] = {"#time": of_plain_text(_time), "#timel": of_plain_text(_local_time)}
WORDS = {when + unit: _today(code) for when in ("CURRENT", "LOCAL", "REVISION") for unit, code in _UNITS.items()}
