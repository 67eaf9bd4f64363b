"""How large a piece may be: in characters, in a model's tokens, or in both."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from zhcorpus.errors import ZhcorpusError
from zhcorpus.settings import ExportSettings
from zhcorpus.tokenizer.folder import load

WIDEST_CHARACTER = "𠮷"  # A tokenizer of bytes takes four tokens for it.
_LINE_BREAKS = re.compile(r"\s*\n\s*")


@dataclass(frozen=True)
class Bound:
    max_chars: int | None = None
    max_tokens: int | None = None
    count_tokens: Callable[[str], int] = len

    @property
    def is_set(self) -> bool:
        return bool(self.max_chars or self.max_tokens)

    def allows(self, text: str, share: float = 1) -> bool:
        """Whether the text takes no more than this share of the bound."""
        if self.max_chars and len(text) > share * self.max_chars:
            return False
        return not self.max_tokens or self.count_tokens(text) <= share * self.max_tokens


def one_line(text: str) -> str:
    return _LINE_BREAKS.sub(" ", text)


def load_bound(options: ExportSettings, on_one_line: bool) -> Bound:
    """Load the tokenizer, if there is one. It counts a piece as it will be written, with its special tokens."""
    if not (options.tokenizer and options.max_tokens):
        return Bound(options.max_chars)
    tokenizer = load(options.tokenizer).tokenizer  # It neither truncates nor pads.

    @lru_cache(maxsize=256)
    def count_tokens(text: str) -> int:
        return len(tokenizer.encode_batch_fast([one_line(text) if on_one_line else text])[0])

    if (fewest := count_tokens(WIDEST_CHARACTER)) > options.max_tokens:
        raise ZhcorpusError(
            f"--max-tokens must be at least {fewest}, which {options.tokenizer} may need for one character."
        )
    return Bound(options.max_chars, options.max_tokens, count_tokens)
