"""Each form of `encode` beside the bare `encode_batch` of `tokenizers`: `encoding.py TOKENIZER TEXT`.

TOKENIZER is a folder with a chat template, and TEXT a text file. Every 20 lines make a document, and every 4 a chat.
The baseline is given its texts in memory, and writes nothing. `encode` reads JSON Lines, and writes its files.
"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

from zhcorpus.io import texts
from zhcorpus.tokenizer import EncodeSettings, encode

ROUNDS = 3
ROLES = ("user", "assistant") * 2


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def encode_bare(tokenizer: Any, documents: list[str]) -> None:
    for batch in texts.batched(documents):
        tokenizer.backend_tokenizer.encode_batch(batch)


def main(folder: Path, text: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    lines = [line for line in text.read_text("utf-8").splitlines() if line]
    documents = ["\n".join(lines[start : start + 20]) for start in range(0, len(lines), 20)]
    chats = [
        [{"role": role, "content": line} for role, line in zip(ROLES, lines[start : start + 4], strict=True)]
        for start in range(0, len(lines) - 3, 4)
    ]
    written = tokenizer.apply_chat_template(chats, tokenize=False)
    trials = {
        "flat": ([{"text": document} for document in documents], documents),
        "megatron": ([{"text": document} for document in documents], documents),
        "chat": ([{"messages": chat} for chat in chats], written),
    }
    print("| Form | `encode` | `encode_batch` | Speed ÷ `encode_batch`'s |\n|---|--:|--:|--:|")
    for form, (records, bare_texts) in trials.items():
        with tempfile.TemporaryDirectory() as scratch:
            source, out = Path(scratch, "in.jsonl"), Path(scratch, "out")
            source.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")
            ours = partial(encode, folder, [source], out=out, settings=EncodeSettings(form=form))
            rounds = [
                (seconds_of(ours), seconds_of(partial(encode_bare, tokenizer, bare_texts))) for _ in range(ROUNDS)
            ]
        whole, bare = map(statistics.median, zip(*rounds, strict=True))
        print(f"| `{form}` | {whole:.1f} s | {bare:.1f} s | {bare / whole:.2f} |", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
