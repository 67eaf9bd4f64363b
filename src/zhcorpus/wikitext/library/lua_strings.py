"""The strings in the source of a Lua module, found without running it."""

import re
from dataclasses import dataclass

# No pattern, here or elsewhere, has a possessive group, because Python 3.11.2 (Debian 12's) misreads them.
_TOKEN = re.compile(
    r"""--(?:\[(=*)\[.*?(?:\]\1\]|\Z)|[^\n]*)
    | \[(=*)\[(?P<long>.*?)(?:\]\2\]|\Z)
    | (?P<quote>["'])(?P<short>(?:[^\\\n"']+|\\.|(?!(?P=quote))["'])*)(?P=quote)?
    | (?P<word>\w+|\.\.|[^\s=])""",
    re.S | re.X,
)
_PLAIN_ESCAPE = re.compile(r"""\\([\\'"])""")
_PLACEHOLDER = re.compile("%[sd]")  # `string.format` fills these in.


@dataclass(slots=True)
class LuaString:
    key: str  # This is the word or sign before it, such as the name of its field.
    text: str
    is_whole: bool  # It is false if Lua would make something else of the text, by joining it to a variable for one.
    is_in_table: bool  # It is false for the value of a variable.


def lua_strings(source: str) -> list[LuaString]:
    """Strings that are joined by `..` are made one."""
    strings: list[LuaString] = []
    before = ""  # This is the last word or sign. It is empty after a string.
    chain: LuaString | None = None  # This is the last string, while only `..` and brackets have followed it.
    depth = 0
    for token in _TOKEN.finditer(source):
        word = token["word"]
        if word:
            depth += (word in "{(") - (word in "})")
            if chain and (word == ":" or before == ".." or (word == ".." and before == ")")):
                chain.is_whole = False
            if word not in ("..", ")"):
                chain = None
            before = word
        elif token["long"] is not None or token["short"] is not None:
            text, is_plain = _text_of(token)
            if not (chain and before == ".."):
                chain = LuaString(before, "", is_whole=before != "..", is_in_table=depth > 0)
                strings.append(chain)
            chain.text += text
            chain.is_whole &= is_plain
            before = ""
    return strings


def _text_of(token: re.Match[str]) -> tuple[str, bool]:
    """The string's text, and whether we could read all of it."""
    if token["long"] is not None:
        return token["long"], not _PLACEHOLDER.search(token["long"])
    has_other_escapes = "\\" in _PLAIN_ESCAPE.sub("", token["short"])
    text = _PLAIN_ESCAPE.sub(r"\1", token["short"])
    return text, not has_other_escapes and not _PLACEHOLDER.search(text)
