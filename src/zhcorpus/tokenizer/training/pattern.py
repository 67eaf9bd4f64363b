"""How text is split before BPE. docs/tokenizer.md has the experiment behind it."""

CUT = "\0"  # In training text, this marks the end of a document, or a place where sentences were left out.
LETTER = r"\p{L}\p{M}"
STOPS = "，。、；：）》”」"


def split_pattern(digits: int, split: str = "zhcorpus") -> str:
    """Return the pattern for a value of --split. `digits` is the most that one piece holds."""
    return "|".join(_gpt4_split(digits) if split == "gpt4" else _zhcorpus_split(digits))


def _gpt4_split(digits: int) -> tuple[str, ...]:
    """Spell GPT-4's split as Llama 3 does, or Qwen 2 for single digits. Some tools know a split by its spelling."""
    return (
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)",
        r"[^\r\n\p{L}\p{N}]?\p{L}+",
        rf"\p{{N}}{{1,{digits}}}" if digits > 1 else r"\p{N}",
        r" ?[^\s\p{L}\p{N}]+[\r\n]*",
        r"\s*[\r\n]+",
        r"\s+(?!\S)",
        r"\s+",
    )


def _zhcorpus_split(digits: int) -> tuple[str, ...]:
    """GPT-4's split without its rule for English contractions, and with two changes.

    A run of letters includes its combining marks. And where GPT-4 lets one sign lead a word, a Chinese stop may stand
    before that sign, so that `）。他` is one pre-token.
    """
    return (
        rf"[{STOPS}]?[^\r\n{LETTER}\p{{N}}]?[{LETTER}]+",
        rf"\p{{N}}{{1,{digits}}}",
        rf" ?[^\s{LETTER}\p{{N}}]+[\r\n]*",
        r"\s*[\r\n]",
        r"\s+(?!\S)",
        r"\s+",
    )
