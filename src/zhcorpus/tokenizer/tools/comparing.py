"""Comparing tokenizers on a text, and showing what one makes of a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.finding import Input, as_paths, open_inputs
from zhcorpus.inputs.reading import documents
from zhcorpus.release.manifest import FEWEST_CHARACTERS
from zhcorpus.settings import TextOptions, check_text
from zhcorpus.tokenizer.bytelevel import holds_part_of_a_character, token_bytes
from zhcorpus.tokenizer.folder import load
from zhcorpus.tokenizer.measure import Codec, Figures, Measurement, codec_of, measure
from zhcorpus.tokenizer.tools.ranks import encoding_names, named_encoding


@dataclass(frozen=True)
class Tokenization:
    tokens: list[str]  # a part of a character is written as bytes, such as <0xE4>
    ids: list[int]
    attention_mask: list[int]
    decoded: str


def _is_tiktoken(name: str | Path) -> bool:
    """Names such as cl100k_base are tiktoken's. It also knows `gpt2`, but that one is taken from the hub."""
    looks_like_an_encoding = "k_" in str(name) and "/" not in str(name)
    return looks_like_an_encoding and not Path(name).exists() and name in encoding_names()


def _readable(token: bytes) -> str:
    text = token.decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: f"<0x{ord(byte[0]) - 0xDC00:02X}>", text)


def _codec(name: str | Path) -> Codec:
    if not _is_tiktoken(name):
        return codec_of(load(name))
    encoding = named_encoding(str(name))
    return Codec(
        entries=encoding.n_vocab,
        encode=encoding.encode_ordinary_batch,
        decode=encoding.decode_batch,
        is_partial=lambda number: holds_part_of_a_character(encoding.decode_single_token_bytes(number)),
    )


def compare(
    names: Sequence[str | Path],
    inputs: Sequence[str | Path],
    *,
    text_column: str | list[str] = "text",
    encoding: str = "utf-8",
) -> dict[str, Figures]:
    """Measure each tokenizer or tiktoken encoding on all inputs together. A release gives its validation split."""
    options = TextOptions(text_column=text_column, encoding=encoding)
    return {name: together(each) for name, each in measure_each(names, as_paths(inputs), options).items()}


def measure_each(
    names: Sequence[str | Path], paths: Sequence[Path], options: TextOptions
) -> dict[str, list[Measurement]]:
    """For each tokenizer, a measurement for each input."""
    with open_inputs(paths, options) as inputs:
        for source in inputs:
            if source.is_release:
                _check_held_out_text(source)
        if not any(any(_documents(source)) for source in inputs):
            raise ZhcorpusError(f"There is no text in {', '.join(map(str, paths))}.")
        codecs = {str(name): _codec(name) for name in names}
        return {name: [measure(codec, _documents(source)) for source in inputs] for name, codec in codecs.items()}


def _check_held_out_text(release: Input) -> None:
    """Refuse a release whose validation split is too small. Its train split would flatter a tokenizer made from it."""
    characters = sum(map(len, documents(release.validation, release.options)))
    if characters < FEWEST_CHARACTERS:
        raise ZhcorpusError(
            f"The validation split of {release.path} has {characters:,} characters, and comparing needs "
            f"{FEWEST_CHARACTERS:,}: give --text a larger release, or text that no tokenizer here was trained on."
        )


def together(measurements: Sequence[Measurement]) -> Figures:
    return sum(measurements[1:], start=measurements[0]).figures()


def _documents(source: Input) -> Iterator[str]:
    return documents(source.validation or source.train, source.options)


def show(name: str | Path, text: str) -> Tokenization:
    """What a model would be given for `text`, with the special tokens that the tokenizer adds."""
    check_text(text, "The text")
    if _is_tiktoken(name):
        encoding = named_encoding(str(name))
        ids = encoding.encode(text, allowed_special="all")
        contents, decoded = encoding.decode_tokens_bytes(ids), encoding.decode(ids)
    else:
        tokenizer = load(name).tokenizer
        ids, content = tokenizer.encode(text).ids, token_bytes(tokenizer)
        contents = [content(tokenizer.id_to_token(number) or "") for number in ids]
        decoded = tokenizer.decode(ids, skip_special_tokens=False)
    return Tokenization([*map(_readable, contents)], ids, [1] * len(ids), decoded)
