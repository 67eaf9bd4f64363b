"""Reading the files of `--rules`. Each line holds rules, a remark or nothing, or else it is an error.

The wiki's own tables (`tables.py`) skip what they cannot read. A user would never learn of that, so this is strict.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from zhcorpus.errors import ZhcorpusError
from zhcorpus.script.rules import MAX_SOURCE, holds_markup

# The # of C# and the // of https:// start no remark.
_REMARK = re.compile(r"(?<!\b[A-Z])[#＃]|(?<!:)//", re.ASCII)
_SPACES = " \t\xa0\u3000\u200b\ufeff"
_QUOTED = re.compile(r"""(["'])([^"']*)\1""")
_STRAY_QUOTE = re.compile(r"""^["']|"$|^[“‘].+[”’]$""")
_SPACE_BESIDE_CHINESE = re.compile(r"[^\x00-\u2e7f]\s|\s[^\x00-\u2e7f]")
_SEPARATOR = re.compile("；|[，,、。]$")
_INVISIBLE_CATEGORIES = ("Cc", "Cf", "Zl", "Zp")


class _BadRule(Exception):
    """Its message says what is wrong with the line."""


def read_user_rules(paths: Iterable[Path]) -> dict[str, str]:
    """Return each word with its replacement. A later rule wins."""
    replacements: dict[str, str] = {}
    for path in paths:
        replacements |= _read_file(path)
    return replacements


def _read_file(path: Path) -> dict[str, str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ZhcorpusError(f"--rules: {path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ZhcorpusError(f"--rules: {path} is not UTF-8. Save it as UTF-8.") from None
    rules: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            rules.update(_rules_in(line))
        except _BadRule as fault:
            raise ZhcorpusError(f"--rules: line {number} of {path}, {line.strip()[:120]!r}, {fault}.") from None
    if not rules:
        raise ZhcorpusError(f"--rules: {path} has no rule such as 軟體=>软件.")
    return rules


def _rules_in(line: str) -> Iterator[tuple[str, str]]:
    """Yield the line's rules. The `-{`, `}-` and `*` of a table that was pasted from the wiki mean nothing."""
    without_remark = _REMARK.split(line, maxsplit=1)[0].strip(_SPACES)
    for entry in without_remark.removeprefix("-{").removesuffix("}-").split(";"):
        if entry.strip(_SPACES):
            yield _parse_rule(entry.lstrip(f"*＊{_SPACES}"))


def _parse_rule(entry: str) -> tuple[str, str]:
    sides = [side.strip(_SPACES) for side in re.split("=+>+", entry)]
    if len(sides) != 2:
        raise _BadRule("is neither a rule such as 軟體=>软件 nor a remark after #")
    source, target = map(_parse_word, sides)
    if not source or not sides[1]:
        raise _BadRule('lacks a word on one side of =>. To delete a word, replace it by ""')
    if len(source) > MAX_SOURCE:
        raise _BadRule(f"replaces more than {MAX_SOURCE} characters")
    if _SEPARATOR.search(sides[1]) and source.isalnum() and not _QUOTED.fullmatch(sides[1]):
        raise _BadRule("would write its punctuation after each match. End it with ; or put the word in straight quotes")
    return source, target


def _parse_word(side: str) -> str:
    if holds_markup(side):
        raise _BadRule("has wiki markup or names a variant. Write only the two words, as in 軟體=>软件")
    if quoted := _QUOTED.fullmatch(side):
        return quoted[2]
    if _STRAY_QUOTE.search(side):
        raise _BadRule('has quotation marks other than a pair of straight ones, as in "軟體"')
    if any(unicodedata.category(character) in _INVISIBLE_CATEGORIES for character in side):
        raise _BadRule("has a tab or an invisible character inside a word")
    if _SPACE_BESIDE_CHINESE.search(side):
        raise _BadRule("has a space inside a word. Start a remark with #, or put the word in straight quotes")
    return side
