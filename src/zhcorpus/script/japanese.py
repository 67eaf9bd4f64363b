"""Finding Japanese, such as the title 《風の島へ帰る時》. Chinese conversion would break its spelling."""

import re
from collections.abc import Iterator

from zhcorpus.native.codepoints import Codes
from zhcorpus.native.kernels import kernel

_FIRST_KANA, _LAST_KANA = map(ord, "ぁヺ")
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_CHARACTERS_FOR_ONE_KANA = 8  # With fewer kana than this allows, it is Chinese that mentions one.
# Japanese has no full-width comma, so a quotation with one is Chinese. Of nested quotations, this is the innermost.
_QUOTED = re.compile("(?<=[《〈「『“‘])[^《》〈〉「」『』“”‘’，]+(?=[》〉」』”’])")
_BRACKETED = re.compile("[（(][^（）()]*[）)]")
# These marks part a label, a translation or another name from the Japanese, as in 原題：遠い約束.
_PHRASE = re.compile("[^《》〈〉「」『』“”‘’（）()：；、/／]+")
_CHINESE_SENTENCE = re.compile("，|(?<![ぁ-ゖ])。")  # A Japanese sentence ends in hiragana.
_CHINESE_WORD = re.compile("[，是這这們们於于與稱為为]|的(?![なに])")

_Span = tuple[int, int]


def japanese_spans(text: str, codes: Codes) -> Iterator[_Span]:
    """Yield the start and end of each Japanese quotation or phrase, in order. `codes` are those of `text`."""
    if _may_have_kana(codes):
        for line_start, line_end in _lines_with_kana(text):
            for start, end in sorted(_spans_in_line(text[line_start:line_end])):
                yield line_start + start, line_start + end


def _spans_in_line(line: str) -> Iterator[_Span]:
    """In a Chinese sentence, only what stands in quotation marks or brackets can be Japanese."""
    yield from (quoted.span() for quoted in _QUOTED.finditer(line) if _has_enough_kana(quoted[0]))
    unquoted = _QUOTED.sub(lambda quoted: " " * len(quoted[0]), line)
    places = [(0, len(line))]
    if _CHINESE_SENTENCE.search(_BRACKETED.sub("", unquoted)):
        places = [bracketed.span() for bracketed in _BRACKETED.finditer(unquoted)]
    for start, end in places:
        for phrase in _PHRASE.finditer(unquoted, start, end):
            if _has_enough_kana(phrase[0]) and not _CHINESE_WORD.search(phrase[0]):
                yield phrase.span()


def _lines_with_kana(text: str) -> Iterator[_Span]:
    end = 0
    while kana := _KANA.search(text, end):
        end = text.find("\n", kana.end())
        if end < 0:
            end = len(text)
        yield text.rfind("\n", 0, kana.start()) + 1, end


def _has_enough_kana(phrase: str) -> bool:
    return len(_KANA.findall(phrase)) * _CHARACTERS_FOR_ONE_KANA >= len(phrase)


@kernel
def _may_have_kana(text: Codes) -> bool:
    """Tell whether the text has a character of the kana's blocks, far more quickly than a pattern would."""
    found = False
    for character in text:
        found |= _FIRST_KANA <= character <= _LAST_KANA
    return found
