"""Lists of words that hold on every page: the wiki's `MediaWiki:Conversiontable/*` pages, and a user's own files.

Both are lines such as `*霧燈草=>夜明草; // a remark` between `-{` and `}-`.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from zhcorpus.errors import ZhcorpusError
from zhcorpus.script.rules import MAX_SOURCE, holds_markup

_BLOCK = re.compile(r"-\{(.*?)(?:\}-|\Z)", re.S)
_SPACE_OR_QUOTE = " \t\r\xa0\u3000'\""


def read_table(page: str) -> tuple[dict[str, str], list[str]]:
    """What the page replaces, and those of its entries that are no rules. Only text within `-{ }-` counts."""
    replacements, unread = {}, []
    for entry in _entries(page):
        source, arrow, target = (part.strip(_SPACE_OR_QUOTE) for part in entry.lstrip("*#").partition("=>"))
        if source and arrow and len(source) <= MAX_SOURCE and not holds_markup(target):
            replacements[source] = target
        else:
            unread.append(entry)
    return replacements, unread


def _entries(page: str) -> Iterator[str]:
    for block in _BLOCK.findall(page):
        for line in block.splitlines():
            for entry in line.partition("//")[0].split(";"):
                if entry.strip():
                    yield entry.strip()


def read_user_rules(paths: Iterable[Path]) -> dict[str, str]:
    """A later file wins. A file may leave out the `-{ }-`, and a line of it that starts with `#` may be a remark."""
    replacements: dict[str, str] = {}
    for path in paths:
        try:
            text = path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise ZhcorpusError(f"--rules: {path} cannot be read: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise ZhcorpusError(f"--rules: {path} is not UTF-8. Save it as UTF-8.") from None
        rules, unread = read_table(text if "-{" in text else f"-{{{text}}}-")
        faults = [entry for entry in unread if "=>" in entry or not entry.startswith("#")]
        faults += [f"{source}=>{target}" for source, target in rules.items() if _ends_in_separator(source, target)]
        if faults:
            raise ZhcorpusError(f"--rules: {path} has {faults[0][:120]!r}, which is no rule such as *軟體=>软件;")
        if not rules:
            raise ZhcorpusError(f"--rules: {path} has no rule such as *軟體=>软件;")
        replacements |= rules
    return replacements


def _ends_in_separator(source: str, target: str) -> bool:
    """In `軟體=>软件；` the full-width semicolon was meant to end the rule, and would be written after every match."""
    return target.endswith(("；", "，", ",")) and source[-1].isalnum()
