"""The words of a line as Markdown. A sign is escaped only where it could be read as markup, so most text has none."""

import re
from itertools import groupby

from zhcorpus.wikitext.document import Code, Formula, Inline, Listing, Text, Verbatim, plain

_MAY_BE_MARKUP = re.compile(r"[\\`<&\]*_~$]")
_ALWAYS = (
    r"[\\`]"
    r"|<(?=[A-Za-z/!?]|[^\s<>]{1,64}@)"  # This would open a tag or an address.
    r"|&(?=#?[0-9A-Za-z]{1,32};)"
    r"|(?<=\])\("
)
# These need a partner in the same block. An underscore inside a word is never markup.
_PAIRED = {"*": r"\*", "~": "~", "$": r"\$", "_": r"(?<![^\W_])_|_(?![^\W_])"}
_STARTS_A_BLOCK = re.compile(r"[#>=|]|[-+*:](?![^\s|:-])|\[(?=.*\]:|[ x]\] |[^\]]*$)|<(?=[!?/A-Za-z])")
_NUMBERED = re.compile(r"[0-9]{1,9}(?=[.)](?:\s|$))")
_BLOCK_SIGNS = frozenset("#>=|-+*:[<0123456789")
_TAG_OR_LINK_IN_TEX = re.compile(r"<(?=[A-Za-z/!?].*>)|\](?=\()")
_BACKTICKS = re.compile("`+")


def backticks_for(code: str, fewest: int) -> str:
    """A fence that nothing in the code can close."""
    longest = max(map(len, _BACKTICKS.findall(code)), default=0)
    return "`" * max(longest + 1, fewest)


def lines_of(text: Text) -> list[Text]:
    """Cut at the line breaks. Those inside a listing stay in it."""
    if len(text) == 1 and isinstance(text[0], str) and "\n" not in text[0]:
        return [text]
    lines: list[Text] = [[]]
    for part in text:
        if isinstance(part, Code | Formula | Listing):
            lines[-1].append(part)
        elif isinstance(part, str | Verbatim):
            first, *others = plain([part]).split("\n")
            lines[-1].append(first)
            lines += [[other] for other in others]
    return [[part for part in line if part] for line in lines if plain(line).strip()]


def line_as_markdown(line: Text, block: str) -> str:
    """Write one line, escaped. `block` is all the text of the paragraph or the cell that the line is part of."""
    if len(line) == 1 and isinstance(line[0], str):
        return _escaped(line[0], block).strip()
    pieces: list[str] = []
    for is_words, parts in groupby(line, key=lambda part: isinstance(part, str)):
        if is_words:
            pieces.append(_escaped(plain(list(parts)), block))
        else:
            pieces.append(" ".join(map(_code_or_formula, parts)))
    return "".join(pieces).strip()


def at_line_start(line: str) -> str:
    """Keep a written line from starting a heading, a list, a table or any other block."""
    if line[:1] not in _BLOCK_SIGNS:
        return line
    number = _NUMBERED.match(line)
    if number:
        return number[0] + "\\" + line[number.end() :]
    if _STARTS_A_BLOCK.match(line):
        return "\\" + line
    return line


def _escaped(words: str, block: str) -> str:
    if not _MAY_BE_MARKUP.search(words):
        return words
    paired = [pattern for sign, pattern in _PAIRED.items() if sign in words and _occurs_twice(sign, block)]
    return re.sub("|".join([_ALWAYS, *paired]), r"\\\g<0>", words)


def _occurs_twice(sign: str, text: str) -> bool:
    return text.find(sign, text.find(sign) + 1) >= 0


def tex_of(formula: Formula) -> str:
    """A formula's TeX, with spaces added so that no reader of Markdown finds a tag or a link in it."""
    return _TAG_OR_LINK_IN_TEX.sub(r"\g<0> ", formula.tex).replace("`", "'")


def _code_or_formula(part: Inline) -> str:
    if isinstance(part, Formula):
        return f"${tex_of(part)}$"
    code = plain([part]).replace("\n", " ")
    if not code.strip():
        return code
    fence = backticks_for(code, 1)
    padding = " " if "`" in code or (code.startswith(" ") and code.endswith(" ")) else ""
    return fence + padding + code + padding + fence


def one_line(text: Text, separator: str) -> str:
    """Write a heading, a cell or a value as one line of Markdown."""
    block = plain(text)
    if len(text) == 1 and "\n" not in block and isinstance(text[0], str):
        return _escaped(block, block).strip()
    return line_as_markdown(joined_lines(text, separator), block)


def joined_lines(text: Text, separator: str) -> Text:
    """Join the lines with `separator`, except where one has its own punctuation or is an aside."""
    joined: Text = []
    last = ""
    for line in lines_of(text):
        words = plain(line).strip()
        has_punctuation = last in "。，、；：（" or words[0] in "（，、。）"
        if joined and not has_punctuation:
            needs_a_space = last in ",;:/→" or words[0] in "(→" or (not separator and (last + words[0]).isascii())
            joined.append(" " if needs_a_space else separator)
        joined += line
        last = words[-1]
    return joined
