"""The word lists of `data/vocabulary.toml` as patterns, and the Simplified text that they are matched against."""

from functools import cache

from zhcorpus.script.opencc import dictionary
from zhcorpus.wikitext.data import table


def any_of(group: str, name: str) -> str:
    return f"(?:{'|'.join(table('vocabulary')[group][name].split())})"


@cache
def _simplified_characters() -> dict[int, str]:
    return {ord(old): new for old, new in dictionary("TSCharacters").items() if len(old) == len(new) == 1}


def simplified(words: str) -> str:
    """Convert character by character, which keeps every offset."""
    return words.translate(_simplified_characters())
