"""The sketch step: a MinHash of each short article's wording, by which near-identical articles are found.

An article's wording is its everyday words, in order, without its title, names and numbers. For a stub such as
雾溪村是岚州东山镇下辖的一个行政村，人口312人 that is 是 镇 下辖 的 一个 行政村 人口 人, as for a thousand others.
"""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
from rensa import RMinHash

from zhcorpus.io.parquet import RowWriter, rows
from zhcorpus.native.codepoints import to_codes
from zhcorpus.script.data import jieba_dictionary
from zhcorpus.script.folding import fold
from zhcorpus.script.words import WordList, find_words, word_list

SKETCHES = "sketches.parquet"
SKETCH_LENGTH = 96  # This many hashes are kept, and the last 16 bits of each.
_SCHEMA = pa.schema({"id": pa.int64(), "words": pa.int32(), "sketch": pa.binary(2 * SKETCH_LENGTH)})
_SEED = 1
_MAX_CHARACTERS = 3000  # A longer article is no stub.
_FEWEST_WORDS = 4  # With fewer, too little is left to tell what the article says.
# These are the tags of names and of numbers in jieba's dictionary.
_NOT_EVERYDAY = ("nr", "nrt", "nrfg", "ns", "nt", "nz", "m")
# Any other character that stands alone is more often a piece of a name.
_LONE_WORDS = "的是在为有于和与及由等该其人年月日省市县区镇乡村州属科目种"
_NUMBER = re.compile("[〇零一二两三四五六七八九十百千万]{2,}")
_SMALL_WORD = re.compile(r"(?<![^\W\d_])[a-zà-ÿα-ωά-ώа-я]+")  # In these alphabets a name starts with a capital.
_HAN = re.compile("[一-鿿]")
_IN_BRACKETS = re.compile("（[^（）]*）")  # These hold a subject's other names, which some stubs have and some lack.


@cache
def _everyday() -> tuple[WordList, list[str]]:
    entries = map(str.split, jieba_dictionary().splitlines())
    words = [word for word, _, tag in entries if len(word) > 1 and tag not in _NOT_EVERYDAY]
    words += _LONE_WORDS
    return word_list(words), words


def wording(title: str, text: str) -> list[str]:
    text = _IN_BRACKETS.sub("", text).replace(title or " ", " ")
    if not _HAN.search(text):
        return _SMALL_WORD.findall(text)
    listed, words = _everyday()
    found = find_words(fold(to_codes(_NUMBER.sub(" ", text))), listed)
    return [words[number] for number in found[:, 2].tolist()]


def sketch_shard(clean: Path, out: Path) -> None:
    with RowWriter(out / SKETCHES, _SCHEMA) as sketches:
        for page_id, title, text in rows(clean, ["id", "title", "text"]):
            words = wording(title, text) if len(text) <= _MAX_CHARACTERS else []
            if len(words) >= _FEWEST_WORDS:
                minhash = RMinHash(SKETCH_LENGTH, _SEED)
                minhash.update([*words, *map(" ".join, pairwise(words))])
                sketch = np.array(minhash.digest(), np.uint32).astype("<u2").tobytes()
                sketches.add((page_id, len(words), sketch), 0)
