"""How text is split before BPE. docs/tokenizer.md has the experiment behind it."""

CUT = "\0"  # in training text, where one document, or what is kept of it, ends
LETTER = r"\p{L}\p{M}"
STOPS = "，。、；：）》”」"


def split_pattern(digits: int) -> str:
    """GPT-4's split, except that a run of letters takes its combining marks, and also a stop before its one sign."""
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
