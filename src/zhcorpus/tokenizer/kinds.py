"""What a vocabulary is made of, and how it cuts a text."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from zhcorpus.tokenizer.bytelevel import FALLBACK_TOKEN, holds_part_of_a_character, token_bytes
from zhcorpus.tokenizer.folder import TokenizerBundle

_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")
_HAN_KINDS = ("1 Han character", "2 Han characters", "3 Han characters", "4 or more Han characters")


def vocabulary_by_kind(bundle: TokenizerBundle) -> dict[str, list[str]]:
    """The text of each token, under the name of its kind."""
    content, special = token_bytes(bundle.tokenizer), bundle.special_tokens
    kinds: dict[str, list[str]] = {}
    for token, _ in sorted(bundle.tokenizer.get_vocab().items(), key=lambda entry: entry[1]):
        text = content(token).decode(errors="replace")
        if token in special:
            kind = "special"
        elif FALLBACK_TOKEN.fullmatch(token) or holds_part_of_a_character(content(token)):
            kind = "bytes"
        else:
            kind = _kind_of_text(text)
        kinds.setdefault(kind, []).append(text)
    return kinds


def _kind_of_text(text: str) -> str:
    han = len(_HAN.findall(text))
    if han:
        return _HAN_KINDS[min(han, 4) - 1]
    categories = {unicodedata.category(character)[0] for character in text}
    if "L" in categories:
        return "other letters"
    return "digits" if "N" in categories else "signs and spaces"


def token_spans(bundle: TokenizerBundle, text: str) -> list[tuple[str, int]]:
    """Cut `text` where its tokens end, and give each piece's number of tokens. A rare character takes several."""
    tokens_ending = Counter(end for _, end in bundle.tokenizer.encode(text, add_special_tokens=False).offsets)
    return [(text[start:end], tokens_ending[end]) for start, end in pairwise([0, *sorted(tokens_ending)])]
