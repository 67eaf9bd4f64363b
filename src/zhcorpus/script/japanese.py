"""Quoted Japanese, such as the title 《風の島へ帰る時》. Chinese conversion would break its spelling."""

import re

from zhcorpus.native.codepoints import Codes
from zhcorpus.native.kernels import kernel

_FIRST_KANA, _LAST_KANA = map(ord, "ぁヺ")
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
# Japanese has no full-width comma, so a quotation with one is Chinese. Of nested quotations, this is the innermost.
_QUOTED = re.compile("[《〈「『“‘]([^《》〈〉「」『』“”‘’，\n]+)[》〉」』”’]")
_CHARACTERS_FOR_ONE_KANA = 8  # With fewer kana than this allows, it is a Chinese sentence that mentions one.


def japanese_runs(text: str, codes: Codes) -> list[tuple[int, int]]:
    """The start and end of each, without its quotation marks. `codes` are those of `text`."""
    if not _may_have_kana(codes):
        return []
    runs = []
    for quoted in _QUOTED.finditer(text):
        if len(_KANA.findall(quoted[1])) * _CHARACTERS_FOR_ONE_KANA >= len(quoted[1]):
            runs.append(quoted.span(1))
    return runs


@kernel
def _may_have_kana(text: Codes) -> bool:
    """This is far quicker than a search with the pattern."""
    found = False
    for character in text:
        found |= _FIRST_KANA <= character <= _LAST_KANA
    return found
