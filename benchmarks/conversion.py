"""How right the conversion is, beside MediaWiki's tables and OpenCC: `conversion.py TEXT.jsonl.gz`.

Each line of the file has a `text` as Taiwan writes it. MediaWiki's tables are those of zhconv-rs.
"""

import gzip
import json
import random
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from zhconv_rs import zhconv

import zhcorpus

Convert = Callable[[str], str]
# Taiwan accepts both characters of each pair.
SAME = str.maketrans(
    "臺裏爲衆綫峯着佈佔週遊麪啓羣牀畫砲盃牠妳蹟菸汙洩僱賬迺桿",
    "台裡為眾線峰著布占周游麵啟群床劃炮杯它你跡煙污泄雇帳乃杆",
)


def questions(text: str, mixed: bool) -> list[tuple[str, str]]:
    """Each sentence made Simplified, wholly or on one side of a random place, and the sentence itself."""
    pairs, generator = [], random.Random(1)
    for sentence in re.findall("[^。\n]+。", text):
        simplified = zhconv(sentence, "zh-hans")
        has_mainland_word = zhconv(sentence, "zh-tw") != zhconv(sentence, "zh-hant")
        if len(simplified) != len(sentence) or has_mainland_word:
            continue
        if mixed:
            cut = generator.randrange(len(sentence) + 1)
            first, second = (sentence, simplified) if generator.random() < 0.5 else (simplified, sentence)
            simplified = first[:cut] + second[cut:]
        pairs.append((simplified, sentence))
    return pairs


def wrong_characters(convert: Convert, pairs: list[tuple[str, str]]) -> int:
    """A sentence whose length changes is not compared."""
    wrong = 0
    for given, right in pairs:
        result = convert(given).translate(SAME)
        if len(result) == len(right):
            wrong += sum(a != b and "一" <= a <= "鿿" for a, b in zip(right.translate(SAME), result, strict=True))
    return wrong


def has_regional_word(clause: str) -> bool:
    return zhconv(clause, "zh-cn").replace("著", "着") != zhconv(clause, "zh-hans").replace("著", "着")


def share_as_in_mediawiki(convert: Convert, clauses: list[str]) -> float:
    return sum(convert(clause) == zhconv(clause, "zh-cn") for clause in clauses) / len(clauses)


def main(path: Path) -> None:
    with gzip.open(path) as lines:
        text = "\n".join(json.loads(line)["text"] for line in lines)
    ours = {name: partial(zhcorpus.convert, variant=name) for name in ("zh-tw", "s2tw", "zh-cn", "tw2sp")}
    print("| | zhcorpus | MediaWiki | OpenCC |\n|---|--:|--:|--:|")
    for name, mixed in ("Simplified", False), ("mixed", True):
        pairs = questions(text, mixed)
        converters = ours["zh-tw"], lambda given: zhconv(given, "zh-tw"), ours["s2tw"]
        counts = " | ".join(f"{wrong_characters(convert, pairs):,}" for convert in converters)
        print(f"| Wrong characters to zh-tw, from {name} text | {counts} |")

    clauses = re.findall("[一-鿿]{4,}", text)
    regional = [clause for clause in clauses if has_regional_word(clause)]
    others = [clause for clause in clauses if not has_regional_word(clause)]
    for name, chosen in ("with a regional word", regional), ("without one", others):
        we, opencc = (share_as_in_mediawiki(ours[variant], chosen) for variant in ("zh-cn", "tw2sp"))
        print(f"| To zh-cn as in MediaWiki, of {len(chosen):,} clauses {name} | {we:.1%} | | {opencc:.1%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
