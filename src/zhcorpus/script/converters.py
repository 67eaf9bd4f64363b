"""The converter that each variant stands for."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from zhcorpus.native.codepoints import to_codes
from zhcorpus.script.folding import fold
from zhcorpus.script.japanese import japanese_runs
from zhcorpus.script.mixed import spell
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
    spelt, words = script_and_words(text, variant)
    return spliced(spelt, 0, len(spelt), words)


def script_and_words(text: str, variant: str) -> tuple[str, list[Replacement]]:
    """For one of the wiki's variants: the text in its script, at the same length, and what is to be replaced in it."""
    codes = to_codes(text)
    folded_text = fold(codes)
    kept = []
    for start, end in japanese_runs(text, codes):
        folded_text[start:end] = _SPACE
        kept.append(Replacement(start, end, text[start:end]))
    spelt = spell(codes, folded_text, variant)
    return spliced(spelt, 0, len(spelt), kept), regional_words(folded_text, variant)


def spliced(text: str, start: int, end: int, replacements: Iterable[Replacement]) -> str:
    """`text[start:end]` with the replacements, which lie in it and are in order."""
    parts: list[str] = []
    for match_start, match_end, target in replacements:
        parts += text[start:match_start], target
        start = match_end
    return "".join(parts) + text[start:end]
