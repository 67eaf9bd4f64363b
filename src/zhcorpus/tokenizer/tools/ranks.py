"""Converting between tiktoken's encodings and Hugging Face tokenizers. It is refused if any id would differ."""

import base64
import json
import random
import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.extras import import_extra
from zhcorpus.io.files import write_json, write_text
from zhcorpus.io.results import ResultFolder
from zhcorpus.tokenizer.bytelevel import is_byte_level, spell, unspell
from zhcorpus.tokenizer.folder import TokenizerBundle, load, tokenizer_destination

RANKS, ENCODING = "tokenizer.tiktoken", "encoding.json"
_EOS, _PAD = "<|endoftext|>", "<|pad|>"
_GPT2_SPLIT = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
_GPT4_SPLIT = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]++[\r\n]*|\s*[\r\n]|\s+(?!\S)|\s+"
)
_SAMPLES = (
    "2024年，雾溪镇共有1234567人（约占３５％）。「臺灣」與《紙潮》……",
    "It's 9:41, and they'LL say: cafe\u0301, naïve, ＡＢＣ — fine!\n\n",
    "def f(x):\r\n\tif x:\n        return x ** 2  \n  \n# 注释 ",
    "العربية हिन्दी 한국어 ひらがな 👩‍🔬 \U00020000\u3000\xa0 ",
)


def encoding_names() -> list[str]:
    return list(import_extra("tiktoken", "tiktoken").list_encoding_names())


def named_encoding(name: str) -> Any:
    try:
        return import_extra("tiktoken", "tiktoken").get_encoding(name)
    except OSError as error:
        advice = "set HTTPS_PROXY, or point TIKTOKEN_CACHE_DIR at a copy of its cache"
        raise ZhcorpusError(f"tiktoken could not fetch {name} ({type(error).__name__}): {advice}.") from error


def from_tiktoken(encoding: str | Path, *, out: str | Path, pattern: str | None = None) -> None:
    """Make a Hugging Face tokenizer of `encoding`, which is one of tiktoken's names, or a rank file.

    A rank file takes its pattern and special tokens from an `encoding.json` beside it, as `to_tiktoken` writes.
    Without one it gets `pattern`, or else GPT-4's.
    """
    tokenizer_destination(out, {}, is_wordpiece=False).check()
    source = named_encoding(str(encoding)) if encoding in encoding_names() else _from_file(Path(encoding), pattern)
    ranks, specials = source._mergeable_ranks, dict(source._special_tokens)  # tiktoken's README reads them so too.
    taken = {*ranks.values(), *specials.values()}
    unused = [number for number in range(max(taken) + 3) if number not in taken]
    for token in (_EOS, _PAD):
        if token not in specials:
            specials[token] = unused.pop(0)
    # Each gap between the ids gets a token. Otherwise len(tokenizer) would be less than the rows that a model needs.
    gaps = {f"<|unused_{number}|>": number for number in unused if number < max(taken)}
    vocabulary = {spell(token): rank for token, rank in ranks.items()} | specials | gaps
    last_merges = (_last_merge(token, ranks) for token in sorted(ranks, key=ranks.get))
    merges = [pair for pair in last_merges if pair]
    tokenizer = Tokenizer(models.BPE(vocabulary, merges, ignore_merges=True))
    # In tiktoken `{1,3}+` is a possessive `{1,3}`. `tokenizers` would read the `+` as "once or more", so it is removed.
    split = pre_tokenizers.Split(Regex(re.sub(r"(\{[0-9]+,[0-9]*\})\+", r"\1", source._pat_str)), "isolated")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [split, pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)]
    )
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(sorted(specials, key=specials.__getitem__))
    _check_same_ids(tokenizer, source)
    TokenizerBundle(tokenizer, {"eos": _EOS, "pad": _PAD}, {}).save_result(out)


def to_tiktoken(name: str | Path, *, out: str | Path) -> None:
    """Write the rank file, and beside it `encoding.json` with the other arguments of `tiktoken.Encoding`."""
    destination = ResultFolder(Path(out), "tiktoken", (RANKS, ENCODING))
    destination.check()
    tokenizer = load(name).tokenizer
    if not (isinstance(tokenizer.model, models.BPE) and is_byte_level(tokenizer)):
        raise ZhcorpusError(f"{name} is not byte-level BPE, the only kind that tiktoken runs: train with --level byte.")
    specials = {token.content: number for number, token in sorted(tokenizer.get_added_tokens_decoder().items())}
    vocabulary = sorted(tokenizer.get_vocab().items(), key=lambda entry: entry[1])
    ranks = {unspell(token): number for token, number in vocabulary if token not in specials}
    arguments = {"name": Path(name).name, "pat_str": _pattern(tokenizer), "special_tokens": specials}
    _check_same_ids(tokenizer, _encoding(name, ranks, arguments))
    lines = (f"{base64.b64encode(token).decode()} {rank}\n" for token, rank in ranks.items())
    with destination.writing() as folder:
        write_json(folder / ENCODING, arguments)
        write_text(folder / RANKS, "".join(lines))


def _encoding(source: str | Path, ranks: dict[bytes, int], arguments: Mapping[str, Any]) -> Any:
    missing = [byte for byte in range(256) if bytes([byte]) not in ranks]
    if missing:
        raise ZhcorpusError(f"tiktoken needs a token for each of the 256 bytes, and {source} lacks {len(missing)}.")
    if len(set(ranks.values())) < len(ranks):
        raise ZhcorpusError(f"Two tokens of {source} have the same rank, which tiktoken cannot hold.")
    tiktoken = import_extra("tiktoken", "tiktoken")
    try:
        return tiktoken.Encoding(mergeable_ranks=ranks, **arguments)
    except (ValueError, TypeError) as error:
        raise ZhcorpusError(f"tiktoken refuses the pattern or the special tokens of {source} ({error}).") from error


def _from_file(path: Path, pattern: str | None) -> Any:
    path = path / RANKS if path.is_dir() else path
    if not path.is_file():
        raise ZhcorpusError(f"{path} is neither a rank file nor one of {', '.join(encoding_names())}.")
    arguments = {"name": path.stem, "pat_str": _GPT4_SPLIT, "special_tokens": {}}
    try:  # tiktoken's own loader is not used: it caches by path, and would return a changed file's old ranks.
        lines = (line.split() for line in path.read_text("utf-8-sig").splitlines() if line.strip())
        ranks = {base64.b64decode(token, validate=True): int(rank) for token, rank in lines}
        if path.with_name(ENCODING).exists():
            arguments |= json.loads(path.with_name(ENCODING).read_bytes())
    except ValueError as error:
        raise ZhcorpusError(f"{path} is not a rank file, with a base64 token and a number on each line.") from error
    return _encoding(path, ranks, arguments | ({"pat_str": pattern} if pattern else {}))


def _last_merge(token: bytes, ranks: Mapping[bytes, int]) -> tuple[str, str] | None:
    """The two parts that tiktoken joins last when it makes `token`. They are the same in any text."""
    parts = [bytes([byte]) for byte in token]
    while len(parts) > 2:
        joined = [left + right for left, right in pairwise(parts)]
        joinable = [(ranks[pair], i) for i, pair in enumerate(joined) if pair in ranks]
        if not joinable:
            return None
        _, i = min(joinable)
        parts[i : i + 2] = [joined[i]]
    return (spell(parts[0]), spell(parts[1])) if len(parts) == 2 else None


def _pattern(tokenizer: Tokenizer) -> str:
    step = json.loads(tokenizer.to_str())["pre_tokenizer"] or {}
    patterns = []
    for part in step.get("pretokenizers", [step]):
        if part.get("use_regex"):  # With this option, the ByteLevel step splits as GPT-2 does.
            patterns.append(_GPT2_SPLIT)
        elif part.get("type") != "ByteLevel":
            patterns.append(part.get("pattern", {}).get("Regex"))
    if len(patterns) != 1 or not patterns[0]:
        raise ZhcorpusError("tiktoken splits text with one pattern, and this tokenizer splits it in another way.")
    return str(patterns[0])


def _check_same_ids(tokenizer: Tokenizer, encoding: Any) -> None:
    """Compare the ids on text of many kinds, on each special token, and on random runs of the vocabulary's words."""
    decoded = (token.decode(errors="ignore") for token in encoding._mergeable_ranks)
    words = [word for word in decoded if word]
    chance = random.Random(0)
    marked = [f"甲{token} a{token}" for token in sorted(encoding.special_tokens_set)]
    samples = [*_SAMPLES, *marked, *("".join(chance.choices(words, k=8)) for _ in range(5000))]
    for text, ours in zip(samples, tokenizer.encode_batch_fast(samples, add_special_tokens=False), strict=True):
        theirs = encoding.encode(text, allowed_special="all")
        if ours.ids != theirs:
            if encoding.decode(theirs) != text:
                reason = "the pattern skips some text, which tiktoken drops"
            elif encoding.decode(ours.ids) != text:
                reason = "the tokenizer changes text before it splits it"
            else:
                reason = "the merges do not follow the order of the ids, or the two read the pattern differently"
            raise ZhcorpusError(
                f"The ids would differ, because {reason}: {text!r} is {ours.ids} here, and {theirs} in tiktoken."
            )
