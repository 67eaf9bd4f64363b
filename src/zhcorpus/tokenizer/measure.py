"""A tokenizer's figures on a text."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from zhcorpus.io import texts
from zhcorpus.tokenizer.bytelevel import holds_part_of_a_character, token_bytes
from zhcorpus.tokenizer.folder import TokenizerBundle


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


def codec_of(bundle: TokenizerBundle) -> Codec:
    tokenizer, content = bundle.tokenizer, token_bytes(bundle.tokenizer)
    return Codec(
        entries=tokenizer.get_vocab_size(),
        encode=lambda batch: [
            encoding.ids for encoding in tokenizer.encode_batch_fast(batch, add_special_tokens=False)
        ],
        decode=lambda batch: tokenizer.decode_batch(batch, skip_special_tokens=False),
        is_partial=lambda number: holds_part_of_a_character(content(tokenizer.id_to_token(number) or "")),
        unknown=bundle.role_id("unk"),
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
