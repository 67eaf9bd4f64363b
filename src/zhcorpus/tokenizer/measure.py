"""A tokenizer's figures on a text, and what its vocabulary is made of."""

import re
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from tokenizers import Tokenizer

from zhcorpus import texts
from zhcorpus.tokenizer.bytelevel import BYTE_CHARACTERS, unspell
from zhcorpus.tokenizer.folder import Saved

_FALLBACK = re.compile(r"<0x[0-9A-F]{2}>")
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")


@dataclass(frozen=True)
class Figures:
    entries: int
    documents: int
    characters: int
    tokens: int
    characters_per_token: float
    round_trips: int  # documents that decode to exactly themselves
    unknown_tokens: int
    byte_tokens: int  # tokens that hold only part of a character
    entries_used: int
    megabytes_per_second: float


@dataclass(frozen=True)
class Codec:
    """What measuring needs of a tokenizer, whichever library it is from."""

    entries: int
    encode: Callable[[list[str]], list[list[int]]]
    decode: Callable[[list[list[int]]], list[str]]
    is_partial: Callable[[int], bool]
    unknown: int | None = None


def is_byte_level(tokenizer: Tokenizer) -> bool:
    return tokenizer.decoder is not None and b'"ByteLevel"' in tokenizer.decoder.__getstate__()


def token_bytes(tokenizer: Tokenizer) -> Callable[[str], bytes]:
    """What each token stands for."""
    by_byte, spelling = is_byte_level(tokenizer), frozenset(BYTE_CHARACTERS)

    def content(token: str) -> bytes:
        if by_byte and spelling.issuperset(token):
            return unspell(token)
        return bytes.fromhex(token[3:5]) if _FALLBACK.fullmatch(token) else token.encode()

    return content


def holds_part_of_a_character(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() != content


def codec_of(saved: Saved) -> Codec:
    tokenizer, content = saved.tokenizer, token_bytes(saved.tokenizer)
    return Codec(
        entries=tokenizer.get_vocab_size(),
        encode=lambda batch: [
            encoding.ids for encoding in tokenizer.encode_batch_fast(batch, add_special_tokens=False)
        ],
        decode=lambda batch: tokenizer.decode_batch(batch, skip_special_tokens=False),
        is_partial=lambda number: holds_part_of_a_character(content(tokenizer.id_to_token(number) or "")),
        unknown=saved.role_id("unk"),
    )


def measure(codec: Codec, documents: Iterable[str]) -> Figures:
    used: Counter[int] = Counter()
    count = characters = size = round_trips = 0
    seconds = 0.0
    for batch in texts.batched(documents):
        started = time.perf_counter()
        encoded = codec.encode(batch)
        seconds += time.perf_counter() - started
        for ids, text, decoded in zip(encoded, batch, codec.decode(encoded), strict=True):
            used.update(ids)
            count, characters, size = count + 1, characters + len(text), size + len(text.encode())
            round_trips += decoded == text
    return Figures(
        entries=codec.entries,
        documents=count,
        characters=characters,
        tokens=used.total(),
        characters_per_token=round(characters / max(used.total(), 1), 4),
        round_trips=round_trips,
        unknown_tokens=0 if codec.unknown is None else used[codec.unknown],
        byte_tokens=sum(uses for number, uses in used.items() if codec.is_partial(number)),
        entries_used=len(used),
        megabytes_per_second=round(size / 1e6 / seconds, 2) if seconds else 0.0,
    )


def vocabulary_by_kind(saved: Saved) -> dict[str, list[str]]:
    """The text of each token, under the name of its kind."""
    content, special = token_bytes(saved.tokenizer), saved.special_tokens
    kinds: dict[str, list[str]] = {}
    for token, _ in sorted(saved.tokenizer.get_vocab().items(), key=lambda entry: entry[1]):
        text = content(token).decode(errors="replace")
        if token in special:
            kind = "special"
        elif _FALLBACK.fullmatch(token) or holds_part_of_a_character(content(token)):
            kind = "bytes"
        elif han := len(_HAN.findall(text)):
            kind = ("1 Han character", "2 Han characters", "3 Han characters", "4 or more Han characters")[
                min(han, 4) - 1
            ]
        else:
            categories = {unicodedata.category(character)[0] for character in text}
            kind = "other letters" if "L" in categories else "digits" if "N" in categories else "signs and spaces"
        kinds.setdefault(kind, []).append(text)
    return kinds


def token_spans(saved: Saved, text: str) -> list[tuple[str, int]]:
    """`text` cut where its tokens end, with how many each piece took: a character in bytes takes several."""
    tokens_ending = Counter(end for _, end in saved.tokenizer.encode(text, add_special_tokens=False).offsets)
    return [(text[start:end], tokens_ending[end]) for start, end in pairwise([0, *sorted(tokens_ending)])]
