import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import zhcorpus
from zhcorpus.script.variants import WIKI_VARIANTS


@pytest.mark.parametrize(
    ("text", "variant", "expected"),
    [
        ("隨著作品增多，他接著寫下著名的專著。", "zh-cn", "随着作品增多，他接着写下著名的专著。"),
        ("魯迅著《吶喊》，眾人看著《吶喊》。", "zh-cn", "鲁迅著《呐喊》，众人看着《呐喊》。"),
        ("他重新著手研究附著於岩石的貝類。", "zh-cn", "他重新着手研究附着于岩石的贝类。"),
        ("他看著書，從事著述。", "zh-cn", "他看着书，从事著述。"),
        ("这本书由他主著", "zh-cn", "这本书由他主著"),
        ("他於倫敦徵調衞兵，牠在櫃枱旁。", "zh-hans", "他于伦敦征调卫兵，它在柜台旁。"),
        ("乾清宫与萧乾无关，饼乾是点心。", "zh-cn", "乾清宫与萧乾无关，饼干是点心。"),
        ("「甲『乙』」", "zh-cn", "“甲‘乙’”"),
        ("他穿着衣服在屋里说“为什么”。", "zh-tw", "他穿著衣服在屋裡說「為什麼」。"),
        ("他穿著衣服在屋裡讀名著。", "zh-hk", "他穿着衣服在屋裏讀名著。"),
        ("范氏干預了這個里的事務。后来头发白了。", "zh-hant", "范氏干預了這個里的事務。後來頭髮白了。"),
        ("it’s ‘fine’", "zh-tw", "it’s ‘fine’"),
        ("軟體", "none", "軟體"),
        ("軟體", "zh_CN", "软体"),
    ],
)
def test_mixed_text_comes_out_in_one_script(text, variant, expected):
    assert zhcorpus.convert(text, variant) == expected


@given(st.text("著乾隨着后髮发裡里。\n「‘’a\ud800\U00020000") | st.text(), st.sampled_from(WIKI_VARIANTS))
def test_wiki_variants_keep_the_length_and_all_ascii(text, variant):
    converted = zhcorpus.convert(text, variant)
    assert [c if c.isascii() else "?" for c in converted] == [c if c.isascii() else "?" for c in text]


def test_unknown_variant_lists_the_known_ones():
    with pytest.raises(zhcorpus.ZhcorpusError, match=r"zh-xx.*zh-tw.*t2s"):
        zhcorpus.convert("甲", "zh-xx")


def test_few_han_characters_differ_from_the_treebank(shared):
    with gzip.open(shared / "gold/ud-gsd-dev.jsonl.gz") as lines:
        pairs = [("".join(row["hant"]), "".join(row["hans"])) for row in map(json.loads, lines)]
    wrong = [
        a for hant, hans in pairs for a, b in zip(zhcorpus.convert(hant), hans, strict=True) if a != b and b >= "\u3400"
    ]
    assert len(wrong) <= 8
