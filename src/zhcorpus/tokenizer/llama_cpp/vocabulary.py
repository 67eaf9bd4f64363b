"""A tokenizer as the keys of a GGUF file, or the reason why llama.cpp would give other ids."""

import json
import unicodedata
from typing import Any

from gguf import GGUFWriter, TokenType

from zhcorpus.errors import ZhcorpusError
from zhcorpus.tokenizer.bytelevel import FALLBACK_TOKEN, is_byte_level
from zhcorpus.tokenizer.folder import TokenizerBundle
from zhcorpus.tokenizer.llama_cpp.splits import SPACE, name_of_split, pieces, sentencepiece_prefix

_ADVICE = "Train with --preset chat, or with --level byte --split gpt4."
_UNNORMALIZED = " Cafe\u0301 ＡＢ中文  \t"


def _cannot_run(reason: str, advice: str = _ADVICE) -> ZhcorpusError:
    return ZhcorpusError(f"llama.cpp cannot run this tokenizer, because {reason}. {advice}")


def add_vocabulary(writer: GGUFWriter, bundle: TokenizerBundle, rows: int) -> list[str]:
    """Add one token for each of a model's `rows`. Return notes on the texts for which llama.cpp gives other ids."""
    model = json.loads(bundle.tokenizer.to_str())["model"]
    if model["type"] != "BPE" or model["continuing_subword_prefix"] or model["end_of_word_suffix"]:
        raise _cannot_run(f"only plain BPE can be written, and this is a kind of {model['type']}")
    tokens = [bundle.tokenizer.id_to_token(number) for number in range(rows)]
    if is_byte_level(bundle.tokenizer):
        notes = _add_byte_level(writer, bundle, model)
    else:
        notes = _add_sentencepiece(writer, bundle, model, tokens)
    writer.add_token_list([token or f"[unused {number}]" for number, token in enumerate(tokens)])
    writer.add_token_types(_token_types(bundle, tokens, model["byte_fallback"]))
    _add_roles(writer, bundle)
    if bundle.chat_template:
        writer.add_chat_template(bundle.chat_template)
    for token in bundle.tokenizer.get_added_tokens_decoder().values():
        if token.lstrip or token.rstrip or token.single_word:
            notes.append(f"Beside {token.content}, llama.cpp treats spaces and letters in another way.")
    return notes


def _add_byte_level(writer: GGUFWriter, bundle: TokenizerBundle, model: dict[str, Any]) -> list[str]:
    split = name_of_split(bundle.tokenizer)
    if split is None:
        raise _cannot_run("it cuts text in a way that is none of llama.cpp's splits for GPT-2, GPT-4, Qwen or SmolLM")
    if model["ignore_merges"] and split != "dbrx":
        raise _cannot_run("it takes whole words from the vocabulary, which llama.cpp does only with GPT-4's split")
    writer.add_tokenizer_model("gpt2")
    # "llama-bpe" is the same split as "dbrx", but like tiktoken it looks a whole piece up before it merges.
    writer.add_tokenizer_pre("llama-bpe" if model["ignore_merges"] else split)
    if not model["merges"]:
        raise _cannot_run("it has no merges", "Train on more text, or with a larger --vocab-size.")
    writer.add_token_merges([f"{left} {right}" for left, right in model["merges"]])

    normalizer = bundle.tokenizer.normalizer
    normalized = normalizer.normalize_str(_UNNORMALIZED) if normalizer else _UNNORMALIZED
    if normalized == unicodedata.normalize("NFC", _UNNORMALIZED):
        return ["llama.cpp does not normalize text to NFC, as this tokenizer does. Do that before you give it a text."]
    if normalized != _UNNORMALIZED:
        raise _cannot_run("it changes text before it cuts it")
    return []


def _add_sentencepiece(
    writer: GGUFWriter, bundle: TokenizerBundle, model: dict[str, Any], tokens: list[str | None]
) -> list[str]:
    """Add tokens with scores. For this kind llama.cpp has no merges, and joins the pair that scores best."""
    prefix = sentencepiece_prefix(bundle.tokenizer)
    if prefix is None or not model["byte_fallback"]:
        raise _cannot_run("it merges characters within pieces of the text, and llama.cpp does that only with bytes")
    ranks: dict[str | None, int] = {}
    for rank, (left, right) in enumerate(model["merges"]):
        ranks.setdefault(left + right, rank)
    writer.add_tokenizer_model("llama")
    writer.add_tokenizer_pre("default")
    writer.add_token_scores([-float(ranks.get(token, len(model["merges"]))) for token in tokens])
    writer.add_add_space_prefix(prefix == SPACE)
    if prefix and pieces(bundle.tokenizer, " a") != [f"{SPACE}{SPACE}a"]:
        return [
            "llama.cpp puts a space after each special token, and one more before a text that starts with a space. "
            "This tokenizer may not, so the ids can differ in those places."
        ]
    return []


def _token_types(bundle: TokenizerBundle, tokens: list[str | None], has_byte_tokens: bool) -> list[TokenType]:
    """Give each token its type.

    llama.cpp prints a token that is USER_DEFINED, such as `<think>`, and hides one that is CONTROL.
    """
    added = bundle.tokenizer.get_added_tokens_decoder()
    types = []
    for number, token in enumerate(tokens):
        if token is None:
            types.append(TokenType.UNUSED)
        elif has_byte_tokens and FALLBACK_TOKEN.fullmatch(token):
            types.append(TokenType.BYTE)
        elif number in added:
            types.append(TokenType.CONTROL if added[number].special else TokenType.USER_DEFINED)
        else:
            types.append(TokenType.NORMAL)
    return types


def _add_roles(writer: GGUFWriter, bundle: TokenizerBundle) -> None:
    """Add the ids of the roles. Without one for BOS or EOS, llama.cpp would take some ordinary token for it."""
    last = bundle.role_id("eos")
    if last is None:
        raise _cannot_run("it has no EOS token", "Give it one with `add-special --role eos=TOKEN`.")
    first = bundle.first_id("bos", "eos")
    framed = bundle.tokenizer.encode("a")
    before = [number for at, number in enumerate(framed.ids) if all(framed.special_tokens_mask[: at + 1])]
    after = [number for at, number in enumerate(framed.ids) if all(framed.special_tokens_mask[at:])]
    if before not in ([], [first]) or after not in ([], [last]):
        raise _cannot_run("it puts other tokens than BOS and EOS around each text")
    writer.add_eos_token_id(last)
    writer.add_bos_token_id(last if first is None else first)
    writer.add_add_bos_token(bool(before))
    writer.add_add_eos_token(bool(after))
    for role, add in (("pad", writer.add_pad_token_id), ("unk", writer.add_unk_token_id)):
        if (number := bundle.role_id(role)) is not None:
            add(number)
