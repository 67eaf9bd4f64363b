"""transformers' Rust and Python BERT tokenizers on the same text: `fast_and_slow.py TEXT`."""

import sys
import time
from pathlib import Path

from transformers import AutoTokenizer, BertTokenizerLegacy

from zhcorpus.inputs import reading
from zhcorpus.settings import TextOptions

NAME = "google-bert/bert-base-multilingual-cased"


def main(path: Path) -> None:
    documents = list(reading.documents([path], TextOptions()))
    seconds, ids = [], []
    for tokenizer in (AutoTokenizer.from_pretrained(NAME), BertTokenizerLegacy.from_pretrained(NAME)):
        started = time.perf_counter()
        ids.append(tokenizer(documents, verbose=False)["input_ids"])
        seconds.append(time.perf_counter() - started)
    same = sum(fast == slow for fast, slow in zip(*ids, strict=True))
    print(
        f"Rust is {seconds[1] / seconds[0]:.1f} times as fast. {same} of {len(documents)} documents got the same ids."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
