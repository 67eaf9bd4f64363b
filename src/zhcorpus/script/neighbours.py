"""Choosing a character's form by what stands beside it. `data/traditional.toml` explains the keys of a rule."""

import re
from collections.abc import Iterator
from itertools import groupby

from zhcorpus.script.data import read_toml
from zhcorpus.script.folding import folded
from zhcorpus.script.words import is_common_word


class NeighbourRule:
    def __init__(
        self,
        form: str,
        before: str = "",
        after: str = "",
        follows_word: bool = False,
        not_before_word: bool = False,
        overrules_author: bool = False,
    ) -> None:
        self.form = form
        self.overrules_author = overrules_author
        self._follows_word = follows_word
        self._not_before_word = not_before_word
        behind = "|".join(f"(?<={pattern})" for pattern in _patterns(before))
        self._pattern = re.compile(f"(?:{behind}).(?:{'|'.join(_patterns(after))})", re.M)

    def fits(self, folded_text: str, at: int) -> bool:
        if not self._pattern.match(folded_text, at):
            return False
        if self._follows_word and not is_common_word(folded_text[max(at - 2, 0) : at]):
            return False
        return not (self._not_before_word and is_common_word(folded_text[at + 1 : at + 3]))


def _patterns(words: str) -> Iterator[str]:
    """Yield a pattern for the words of each length, because Python can look back only by a fixed length."""
    if "<end>" in words:
        yield "$"
        words = words.replace("<end>", "")
    for name, members in read_toml("classes").items():
        words = words.replace(f"<{name}>", " ".join(members))
    for length, same in groupby(sorted(folded(words).split(), key=len), key=len):
        escaped = list(map(re.escape, same))
        if length == 1:
            yield f"[{''.join(escaped)}]"
        else:
            yield f"(?:{'|'.join(escaped)})"
