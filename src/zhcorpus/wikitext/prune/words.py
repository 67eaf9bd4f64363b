"""The patterns of `data/vocabulary.toml`, and the Simplified text that they are matched against."""

import re
from functools import cache

from zhcorpus.script.opencc import dictionary
from zhcorpus.wikitext.data import table


def pattern(name: str) -> re.Pattern[str]:
    """Any one of a list's patterns. In these, `@name@` stands for another list."""
    listed = "|".join(table("vocabulary")["prune"][name].split())
    return re.compile(re.sub(r"@(\w+)@", lambda other: pattern(other[1]).pattern, f"(?:{listed})"))


@cache
def _simplified_characters() -> dict[int, str]:
    return {ord(old): new for old, new in dictionary("TSCharacters").items() if len(old) == len(new) == 1}


def simplified(words: str) -> str:
    """Convert character by character, which keeps every offset."""
    return words.translate(_simplified_characters())
