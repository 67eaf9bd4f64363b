"""A tokenizer's figures on a text."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from tokenizers import Encoding

from zhcorpus.io import texts
from zhcorpus.tokenizer.bytelevel import holds_part_of_a_character, token_bytes
from zhcorpus.tokenizer.folder import TokenizerBundle


@dataclass(frozen=True)
class Figures:
    entries: int
    documents: int
    characters: int
    tokens: int
    characters_per_token: float  # An unknown character is charged one token for each of its bytes.
    round_trips: int  # documents that decode to exactly themselves
    unknown_tokens: int
    byte_tokens: int  # tokens that hold only part of a character
    entries_used: int
    megabytes_per_second: float
    unknown_characters: int = 0  # They became the unknown token, or no token at all.


@dataclass(frozen=True)
class Codec:
    """What measuring needs of a tokenizer, whichever library it is from."""

    entries: int
    encode: Callable[[list[str]], list[list[int]]]
    decode: Callable[[list[list[int]]], list[str]]
    is_partial: Callable[[int], bool]
    unknown: int | None = None
    # The characters of these texts that are lost. It is asked only of those that do not decode to themselves.
    lost_in: Callable[[list[str]], str] = lambda batch: ""


def codec_of(bundle: TokenizerBundle) -> Codec:
    tokenizer, content = bundle.tokenizer, token_bytes(bundle.tokenizer)
    unknown = bundle.role_id("unk")

    def lost_in(batch: list[str]) -> str:
        encodings = tokenizer.encode_batch(batch, add_special_tokens=False)
        return "".join(_lost(text, encoding, unknown) for text, encoding in zip(batch, encodings, strict=True))

    return Codec(
        entries=tokenizer.get_vocab_size(),
        encode=lambda batch: [
            encoding.ids for encoding in tokenizer.encode_batch_fast(batch, add_special_tokens=False)
        ],
        decode=lambda batch: tokenizer.decode_batch(batch, skip_special_tokens=False),
        is_partial=lambda number: holds_part_of_a_character(content(tokenizer.id_to_token(number) or "")),
        unknown=unknown,
        lost_in=lost_in,
    )


def _lost(text: str, encoding: Encoding, unknown: int | None) -> str:
    """Many tokenizers drop white space by design, so that does not count."""
    is_known = bytearray(len(text))
    for number, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
        if number != unknown:
            is_known[start:end] = b"\1" * (end - start)
    return "".join(c for known, c in zip(is_known, text, strict=True) if not (known or c.isspace()))


@dataclass
class Measurement:
    """What measuring has counted. The measurements of several texts can be added up."""

    codec: Codec
    used: Counter[int] = field(default_factory=Counter)  # how often each id occurs
    sums: Counter[str] = field(default_factory=Counter)
    seconds: float = 0.0

    def __add__(self, other: "Measurement") -> "Measurement":
        return Measurement(self.codec, self.used + other.used, self.sums + other.sums, self.seconds + other.seconds)

    def figures(self) -> Figures:
        codec, used, sums = self.codec, self.used, self.sums
        unknown_tokens = 0 if codec.unknown is None else used[codec.unknown]
        charged = used.total() - unknown_tokens + sums["lost_bytes"] if sums["lost"] else used.total()
        return Figures(
            entries=codec.entries,
            documents=sums["documents"],
            characters=sums["characters"],
            tokens=used.total(),
            characters_per_token=round(sums["characters"] / max(charged, 1), 4),
            round_trips=sums["documents"] - sums["changed"],
            unknown_tokens=unknown_tokens,
            byte_tokens=sum(uses for number, uses in used.items() if codec.is_partial(number)),
            entries_used=len(used),
            megabytes_per_second=round(sums["bytes"] / 1e6 / self.seconds, 2) if self.seconds else 0.0,
            unknown_characters=sums["lost"],
        )


def measure(codec: Codec, documents: Iterable[str]) -> Measurement:
    measurement = Measurement(codec)
    for batch in texts.batched(map(texts.without_surrogates, documents)):
        started = time.perf_counter()
        encoded = codec.encode(batch)
        measurement.seconds += time.perf_counter() - started
        for ids in encoded:
            measurement.used.update(ids)
        changed = [text for text, decoded in zip(batch, codec.decode(encoded), strict=True) if decoded != text]
        lost = codec.lost_in(changed)
        measurement.sums.update(
            documents=len(batch),
            characters=sum(map(len, batch)),
            bytes=sum(len(text.encode()) for text in batch),
            changed=len(changed),
            lost=len(lost),
            lost_bytes=len(lost.encode()),
        )
    return measurement
