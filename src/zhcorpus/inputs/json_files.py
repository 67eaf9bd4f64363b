"""The records of a JSON file of any size: one on each line, one after another, or all in one array."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io import texts

_DECODER = json.JSONDecoder()
_BLANK = re.compile(r"[ \t\r\n]*")
_LONGEST_CUT = 12  # A number, a word such as `false` or an escape that is cut short has at most this many characters.


class JsonRecord(NamedTuple):
    place: str  # such as "Line 3 of a.jsonl", for error messages
    source: str  # as it is written
    value: Any


def read_json(path: Path, encoding: str) -> Iterator[JsonRecord]:
    with texts.open_text(path, encoding) as file:
        yield from JsonFile(file, path).records()


class JsonFile:
    """The file is read once, from its start to its end, so it may be a pipe."""

    def __init__(self, file: TextIO, path: Path) -> None:
        self._file, self._path = file, path
        self._text, self._at = "", 0
        self._lines_before = 0  # the lines that are no longer in `_text`
        self.is_array = self._next_character() == "["

    def records(self) -> Iterator[JsonRecord]:
        if self.is_array:
            return self._array()
        if re.match(r"\s*\{\s*\n", self._text):
            return self._indented_objects()
        return self._lines()

    def _lines(self) -> Iterator[JsonRecord]:
        start = (self._text + self._file.readline()).split("\n")
        if not start[-1]:
            start.pop()
        for number, line in enumerate(chain(start, self._file), 1):
            if not line.strip():
                continue
            place = f"Line {number} of {self._path}"
            try:
                value = json.loads(line)
            except (ValueError, RecursionError):
                value = None
            if not isinstance(value, dict):
                raise ZhcorpusError(f"{place} is not a JSON object, and JSON Lines has one on each line.")
            yield JsonRecord(place, line.strip(), value)

    def _indented_objects(self) -> Iterator[JsonRecord]:
        number = 0
        while self._next_character():
            number += 1
            record = self._record(number)
            yield record._replace(source=record.source.strip())

    def _array(self) -> Iterator[JsonRecord]:
        self._take("[")
        number = 0
        while self._next_character() != "]":
            if number:
                self._take(",")
            number += 1
            yield self._record(number)
        self._take("]")
        if self._next_character():
            raise self._fault("more follows the array", self._end_of_blank())

    def _record(self, number: int) -> JsonRecord:
        """Read the next value. Its source includes the white space before it."""
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._end_of_blank())
                break
            except json.JSONDecodeError as error:
                may_be_cut = error.pos >= len(self._text) - _LONGEST_CUT or error.msg.startswith("Unterminated")
                if not (may_be_cut and self._read_more()):
                    raise self._fault(error.msg.removesuffix(" at").lower(), error.pos) from None
            except (ValueError, RecursionError):
                raise self._fault("a value is too long or too deep", self._at) from None
        source, self._at = self._text[self._at : end], end
        return JsonRecord(f"Record {number} of {self._path}", source, value)

    def _take(self, sign: str) -> None:
        if self._next_character() != sign:
            raise self._fault(f"expecting {sign!r}", self._end_of_blank())
        self._at = self._end_of_blank() + 1

    def _next_character(self) -> str:
        """The next one that is not white space, or nothing at the end of the file."""
        while self._end_of_blank() == len(self._text):
            if not self._read_more():
                return ""
        return self._text[self._end_of_blank()]

    def _end_of_blank(self) -> int:
        blank = _BLANK.match(self._text, self._at)
        return blank.end() if blank else self._at

    def _read_more(self) -> bool:
        """At least double what is at hand, so that a huge record is not parsed again for each block."""
        more = self._file.read(max(texts.BLOCK, len(self._text) - self._at))
        if more:
            self._lines_before += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _fault(self, cause: str, at: int) -> ZhcorpusError:
        line = 1 + self._lines_before + self._text.count("\n", 0, at)
        return ZhcorpusError(f"Line {line} of {self._path} is not valid JSON, or the file is cut short ({cause}).")
