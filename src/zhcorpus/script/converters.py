"""The converter that each variant stands for."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from zhcorpus.native.codepoints import to_codes
from zhcorpus.script.folding import fold
from zhcorpus.script.japanese import japanese_spans
from zhcorpus.script.mixed import convert_script
from zhcorpus.script.opencc import apply_configuration
from zhcorpus.script.regions import Replacement, regional_words
from zhcorpus.script.variants import CONFIGURATIONS, variant_name

_SPACE = ord(" ")


@cache
def converter(variant: str) -> Callable[[str], str]:
    match variant_name(variant):
        case "none":
            return str
        case name if name in CONFIGURATIONS:
            return partial(apply_configuration, name)
        case name:
            return partial(_convert, variant=name)


def _convert(text: str, variant: str) -> str:
    converted, words = convert_and_find_words(text, variant)
    return with_replacements(converted, 0, len(converted), words)


def convert_and_find_words(text: str, variant: str) -> tuple[str, list[Replacement]]:
    """Return the text in the script of a wiki's variant, at the same length, and the regional words to replace."""
    codes = to_codes(text)
    folded_text = fold(codes)
    japanese = []
    for start, end in japanese_spans(text, codes):
        folded_text[start:end] = _SPACE
        japanese.append(Replacement(start, end, text[start:end]))
    converted = convert_script(text, codes, folded_text, variant)
    return with_replacements(converted, 0, len(converted), japanese), regional_words(folded_text, variant)


def with_replacements(text: str, start: int, end: int, replacements: Iterable[Replacement]) -> str:
    """Return `text[start:end]` with the replacements, which lie in it and are in order."""
    parts: list[str] = []
    for match_start, match_end, target in replacements:
        parts += text[start:match_start], target
        start = match_end
    return "".join(parts) + text[start:end]
