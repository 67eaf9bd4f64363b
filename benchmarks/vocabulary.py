"""The experiment behind the default vocabulary: `vocabulary.py ARTICLES OTHER_TEXT WORDS`.

ARTICLES and OTHER_TEXT are JSON Lines with a column `text`; every tenth article is held out. WORDS has a
sentence's words, as a list, in a column `hans`. Each row trains 32,000 entries.
"""

import json
import sys
import tempfile
from itertools import accumulate
from pathlib import Path
from unittest.mock import patch

from peers import tokenizers as reference_recipe
from tokenizers import Tokenizer

from zhcorpus.inputs import reading
from zhcorpus.inputs.json_files import read_json
from zhcorpus.settings import TextOptions
from zhcorpus.tokenizer import TrainSettings, train
from zhcorpus.tokenizer.training import bpe
from zhcorpus.tokenizer.training.pattern import split_pattern

SIZE = 32_000
OURS, SIGN = split_pattern(3), r"[^\r\n\p{L}\p{N}]"
REST = r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]|\s+(?!\S)|\s+"
GPT4 = rf"'(?i:[sdmt]|ll|ve|re)|{SIGN}?\p{{L}}+|{REST}"
EVERY = {"alphabet_size": SIZE, "keep_repeats": True}
TRIALS: dict[str, tuple[str, dict[str, object]]] = {
    "Byte level, GPT-4's split": (GPT4, {"level": "byte", "keep_repeats": True}),
    "Every character, GPT-4's split": (GPT4, EVERY),
    "Frequent characters only, GPT-4's split": (GPT4, {"keep_repeats": True}),
    "Frequent characters only, our split": (OURS, {"keep_repeats": True}),
    "The same without boilerplate: **the default**": (OURS, {}),
    "The default with `--single-digits`": (split_pattern(1), {}),
    "The default with `--level byte`": (OURS, {"level": "byte"}),
    "No sign may lead a word": (rf"\p{{L}}+|{REST}", {}),
    "年, 月 or 日 may join the digits before it": (rf"\p{{N}}{{1,3}}[年月日]|{OURS}", {}),
    "A token may have a stop in its middle": (rf"{SIGN}?[\p{{L}}，。、；：（）“”《》]+|{REST}", {}),
}


def characters_a_token(tokenizer: Tokenizer, documents: list[str]) -> float:
    return sum(map(len, documents)) / sum(map(len, tokenizer.encode_batch(documents)))


def straddling(tokenizer: Tokenizer, sentences: list[list[str]]) -> float:
    """The share of tokens that hold a word boundary and do not both start and end on one."""
    found = []
    for words in sentences:
        bounds = {0, *accumulate(map(len, words))}
        for start, end in tokenizer.encode("".join(words)).offsets:
            found.append(any(start < bound < end for bound in bounds) and not {start, end} <= bounds)
    return sum(found) / len(found)


def main(articles: Path, other: Path, words: Path) -> None:
    documents, others = (list(reading.documents([path], TextOptions())) for path in (articles, other))
    sentences = [record["hans"] for _, record in read_json(words, "utf-8")]
    print("| Vocabulary | Held-out articles | Other text | Straddling |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        result, lines, plain = (Path(scratch, name) for name in ("tokenizer.json", "train.jsonl", "train.txt"))
        kept = [text for number, text in enumerate(documents) if number % 10]
        lines.write_text("".join(json.dumps({"text": text}) + "\n" for text in kept), encoding="utf-8")
        plain.write_text("\n".join(kept), encoding="utf-8")

        def report(name: str) -> None:
            tokenizer = Tokenizer.from_file(str(result))
            figures = (f"{characters_a_token(tokenizer, text):.3f}" for text in (documents[::10], others))
            print(f"| {name} | {' | '.join(figures)} | {straddling(tokenizer, sentences):.2%} |", flush=True)

        reference_recipe(str(plain), str(result), str(SIZE))
        report("Reference recipe (lossy)")
        for name, (pattern, options) in TRIALS.items():
            with patch.object(bpe, "split_pattern", return_value=pattern):  # only this engine reads the pattern
                train([lines], out=scratch, settings=TrainSettings(vocab_size=SIZE, engine="tokenizers", **options))
            report(name)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
