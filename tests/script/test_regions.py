import gzip
import json
import re

import pytest
from zhconv_rs import zhconv

import zhcorpus
from zhcorpus.script.data import read_data_file
from zhcorpus.script.folding import folded
from zhcorpus.script.regions import COLUMNS

ROWS = [line.split("\t") for line in read_data_file("regions.tsv").splitlines() if "\t" in line]


@pytest.mark.parametrize(
    ("variant", "expected"),
    [
        ("zh-cn", "奥巴马在意大利坐出租车，用软件量了3米。"),
        ("zh-tw", "歐巴馬在義大利坐計程車，用軟體量了3公尺。"),
        ("zh-hk", "奧巴馬在意大利坐的士，用軟件量了3米。"),
        ("zh-hans", "奥巴马在义大利坐计程车，用软件量了3公尺。"),
        ("zh-hant", "奧巴馬在義大利坐計程車，用軟件量了3公尺。"),
    ],
)
def test_each_region_gets_its_words_and_a_script_keeps_the_authors(variant, expected):
    assert zhcorpus.convert("奥巴马在義大利坐計程車，用软件量了3公尺。", variant) == expected


@pytest.mark.parametrize(
    ("text", "variant"),
    [
        *(
            (text, "zh-tw")
            for text in ["电视频道", "攻打印度", "国内存在问题", "这里根本没有", "他也门当户对", "纳米比亚", "增加纳入"]
        ),
        *(
            (text, "zh-cn")
            for text in ["軟體動物", "理查德", "資本主義大利潤", "辦公分為兩區", "厄瓜多爾", "陶淵明字元亮"]
        ),
        *((text, "zh-cn") for text in ["尼日利亞", "四川普通話", "江西元代"]),
    ],
)
def test_nothing_is_replaced_across_words_or_within_a_longer_one(text, variant):
    script = {"zh-cn": "zh-hans", "zh-tw": "zh-hant"}[variant]
    assert zhcorpus.convert(text, variant) == zhcorpus.convert(text, script).replace("裏", "裡")


@pytest.mark.parametrize("variant", COLUMNS)
def test_every_listed_word_becomes_the_regions_own_and_that_one_stays(variant):
    wrong = []
    for row in ROWS:
        own = row[COLUMNS.index(variant)].replace("*", "").split()
        words = [word for word in " ".join(row).split() if word != "-" and not word.endswith("*")]
        if own != ["-"]:
            results = {word: zhcorpus.convert(word, variant) for word in [own[0], *words]}
            wrong += [pair for pair in results.items() if folded(pair[1]) not in map(folded, own)]
    assert wrong == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("巴拉克·歐巴馬與唐納·川普", "巴拉克·奥巴马与唐纳·特朗普"),
        ("義大利科學家生於義大利威尼斯", "意大利科学家生于意大利威尼斯"),
        ("肯亞科學家到過葉門", "肯尼亚科学家到过也门"),
        ("尼日河流經奈及利亞", "尼日尔河流经尼日利亚"),
        ("湯瑪斯·傑佛遜讀過亞里斯多德", "托马斯·杰斐逊读过亚里士多德"),
    ],
)
def test_a_name_is_replaced_beside_a_dot_or_another_word(text, expected):
    assert zhcorpus.convert(text, "zh-cn") == expected


def test_most_regional_words_are_as_in_mediawiki_and_few_other_clauses_differ(shared):
    """Of the other clauses that differ, most have a name that only our list knows."""
    with gzip.open(shared / "text/zhwiki-hant.jsonl.gz") as lines:
        clauses = [clause for line in lines for clause in re.findall("[一-鿿]{4,}", json.loads(line)["text"])]
    ours = zhcorpus.convert("\n".join(clauses), "zh-cn").split("\n")
    regional, others = [], []
    for clause, converted in zip(clauses, ours, strict=True):
        shown = zhconv(clause, "zh-cn")
        is_regional = shown.replace("著", "着") != zhconv(clause, "zh-hans").replace("著", "着")
        (regional if is_regional else others).append(converted == shown)
    assert sum(regional) / len(regional) >= 0.85
    assert sum(others) / len(others) >= 0.98
