"""Encoding a special token's spelling, such as `[EOS]`, as ordinary text."""

import json
from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer

from zhcorpus.errors import ZhcorpusError
from zhcorpus.tokenizer.bytelevel import BYTE_CHARACTERS, is_byte_level
from zhcorpus.tokenizer.folder import TokenizerBundle, rename_tokens


def with_plain_specials(bundle: TokenizerBundle) -> Tokenizer:
    """A copy of the tokenizer in which no text gives the id of a special token.

    A special token may also be an ordinary entry of the model: `§` is a character, and `</s>` is one of T5's pieces.
    Such an entry keeps its id, but gets a name that no text can spell.
    """
    layout = json.loads(bundle.tokenizer.to_str())
    model = layout["model"]
    needed = set(bytes_made_special(bundle))
    hidden = {token: f"\0 {token}" for token in bundle.special_tokens if token not in needed}
    rename_tokens(layout, hidden)
    if model["type"] == "BPE":
        model["merges"] = [pair for pair in model["merges"] if hidden.keys().isdisjoint(_tokens_of(pair, model))]
    tokenizer = Tokenizer.from_str(json.dumps(layout))
    tokenizer.encode_special_tokens = True
    return tokenizer


def _tokens_of(merge: Sequence[str], model: dict[str, Any]) -> tuple[str, str, str]:
    left, right = merge
    return left, right, left + right.removeprefix(model["continuing_subword_prefix"] or "")


def bytes_made_special(bundle: TokenizerBundle) -> list[str]:
    """List the special tokens, such as `#`, that at byte level are the only way to write their character."""
    if not is_byte_level(bundle.tokenizer):
        return []
    return [token for token in bundle.special_tokens if len(token) == 1 and token in BYTE_CHARACTERS]


def refuse_spellings(tokens: Sequence[str], batch: Sequence[str]) -> None:
    for token in tokens:
        if any(token in text for text in batch):
            raise ZhcorpusError(
                f"The text holds {token!r}, which this tokenizer can write only as its special token: "
                "give --allow-special."
            )
