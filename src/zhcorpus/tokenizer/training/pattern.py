"""How text is split before BPE. docs/tokenizer.md has the experiment behind it."""

CUT = "\0"  # In training text, this marks the end of a document, or a place where sentences were left out.
LETTER = r"\p{L}\p{M}"
STOPS = "，。、；：）》”」"


def split_pattern(digits: int) -> str:
    """GPT-4's split, with two changes.

    A run of letters includes its combining marks. And where GPT-4 lets one sign lead a word, a Chinese stop may stand
    before that sign, so that `）。他` is one pre-token.
    """
    return "|".join(
        (
            rf"[{STOPS}]?[^\r\n{LETTER}\p{{N}}]?[{LETTER}]+",
            rf"\p{{N}}{{1,{digits}}}",
            rf" ?[^\s{LETTER}\p{{N}}]+[\r\n]*",
            r"\s*[\r\n]",
            r"\s+(?!\S)",
            r"\s+",
        )
    )
