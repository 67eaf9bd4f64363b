"""The tools on our own tokenizers, offline. `test_hub.py` tries them on other people's."""

import json
import sys

import datasets
import pyarrow.parquet as pq
import pytest
import tiktoken
from hypothesis import given
from hypothesis import strategies as st
from support.dumps import invented_text
from support.llama import save_llama_2_kind
from tiktoken.load import load_tiktoken_bpe
from transformers import AutoTokenizer

from zhcorpus import ZhcorpusError
from zhcorpus import tokenizer as tools
from zhcorpus.tokenizer import EncodeSettings
from zhcorpus.tokenizer.folder import load


@pytest.fixture(scope="module")
def both_ways(byte_tokenizer, tmp_path_factory):
    exported, back = tmp_path_factory.mktemp("exported"), tmp_path_factory.mktemp("back")
    tools.to_tiktoken(byte_tokenizer, out=exported)
    tools.from_tiktoken(exported / "tokenizer.tiktoken", out=back)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIKTOKEN_CACHE_DIR", "")
        ranks = load_tiktoken_bpe(str(exported / "tokenizer.tiktoken"))
    encoding = tiktoken.Encoding(mergeable_ranks=ranks, **json.loads((exported / "encoding.json").read_bytes()))
    return AutoTokenizer.from_pretrained(byte_tokenizer), encoding, AutoTokenizer.from_pretrained(back)


def test_added_markers_keep_the_earlier_ones(byte_tokenizer, tmp_path):
    assert tools.add_special(byte_tokenizer, ["<#>"], out=tmp_path) == {"<#>": 700}
    assert tools.add_special(tmp_path, ["<$>"], roles={"cls_token": "<CLS>"}, out=tmp_path) == {
        "<$>": 701,
        "<CLS>": 702,
    }
    loaded = AutoTokenizer.from_pretrained(tmp_path)
    assert (loaded.encode("<#><$><CLS>[CLS]"), loaded.cls_token) == ([700, 701, 702, 4], "<CLS>")
    assert {"<#>", "[CLS]"} <= set(loaded.all_special_tokens)


@given(text=st.text() | st.integers().map(lambda seed: invented_text(seed, 1) + "[EOS]"))
def test_ids_survive_the_way_to_tiktoken_and_back(both_ways, text):
    original, encoding, back = both_ways
    assert original.encode(text) == encoding.encode(text, allowed_special="all") == back.encode(text)


@pytest.mark.parametrize(
    ("part", "change", "reason"),
    [
        ("normalizer", {"type": "NFKC"}, "changes text"),
        ("pre_tokenizer", {"type": "Whitespace"}, "one pattern"),
        ("decoder", {"type": "Fuse"}, "not byte-level"),
    ],
)
def test_an_export_that_would_differ_is_refused(byte_tokenizer, tmp_path, part, change, reason):
    load(byte_tokenizer).save(tmp_path)
    path = tmp_path / "tokenizer.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {part: change}))
    with pytest.raises(ZhcorpusError, match=reason):
        tools.to_tiktoken(tmp_path, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_pattern_that_skips_text_is_refused(byte_tokenizer, tmp_path):
    tools.to_tiktoken(byte_tokenizer, out=tmp_path)
    with pytest.raises(ZhcorpusError, match="skips some text"):
        tools.from_tiktoken(tmp_path, out=tmp_path / "out", pattern=r"\p{L}+")


@pytest.mark.parametrize(("content", "fault"), [("", "lacks 256"), ("<html>", "is not a rank file")])
def test_a_bad_rank_file_is_named(tmp_path, content, fault):
    (tmp_path / "bad.tiktoken").write_text(content)
    with pytest.raises(ZhcorpusError, match=f"bad.tiktoken {fault}"):
        tools.from_tiktoken(tmp_path / "bad.tiktoken", out=tmp_path / "out")


def test_extending_keeps_old_ids_and_every_new_token_is_reachable(byte_tokenizer, prose, tmp_path):
    assert tools.extend(byte_tokenizer, [prose], new_tokens=500, out=tmp_path) == 500
    old, new = load(byte_tokenizer).tokenizer, load(tmp_path).tokenizer
    assert old.get_vocab().items() < new.get_vocab().items()
    assert all([piece.id for piece in new.model.tokenize(new.id_to_token(n))] == [n] for n in range(700, 1200))
    english = "Call the function — “naïve” café 😀 return side"
    assert new.encode(english).ids == old.encode(english).ids
    assert len(new.encode(invented_text(999))) < 0.9 * len(old.encode(invented_text(999)))


@pytest.mark.parametrize("kind", ["our default", "llama 2"])
def test_a_tokenizer_with_byte_fallback_gets_characters_and_words(prose, tmp_path, kind):
    if kind == "llama 2":
        save_llama_2_kind(prose.read_text("utf-8"), tmp_path / "base")
    else:
        tools.train([prose], out=tmp_path / "base", settings=tools.TrainSettings(vocab_size=400, alphabet_size=60))
    assert tools.extend(tmp_path / "base", [prose], new_tokens=600, out=tmp_path / "new") == 600
    old, new = (AutoTokenizer.from_pretrained(tmp_path / name) for name in ("base", "new"))
    added = new.convert_ids_to_tokens(range(len(old), len(new)))
    assert old.get_vocab().items() < new.get_vocab().items()
    assert all([piece.value for piece in new.backend_tokenizer.model.tokenize(token)] == [token] for token in added)
    assert {1, 2} <= set(map(len, added)) and not any("<0x" in token or "。" in token[1:] for token in added)
    english, chinese = "Call the function — “naïve” café 😀 return side", f"{invented_text(999)}龘"
    assert new.encode(english) == old.encode(english)
    ids_before, ids_after = (tokenizer.encode(chinese, add_special_tokens=False) for tokenizer in (old, new))
    assert len(ids_after) < len(chinese) < len(ids_before)
    assert new.decode(new.encode(chinese), skip_special_tokens=True) == chinese


def test_unknown_characters_earn_a_tokenizer_nothing(tmp_path):
    (tmp_path / "english.txt").write_text("a river runs east\n" * 9)
    (tmp_path / "chinese.txt").write_text("雾溪镇在东边 river\n", "utf-8")
    settings = tools.TrainSettings(model="wordpiece", vocab_size=60, no_split_han=True)
    tools.train([tmp_path / "english.txt"], out=tmp_path, settings=settings)
    (figures,) = tools.compare([tmp_path], [tmp_path / "chinese.txt"]).values()
    assert (figures.tokens, figures.unknown_characters, figures.characters_per_token) == (
        2,
        6,
        round(12 / (1 + 6 * 3), 4),
    )


@pytest.fixture
def encoded(byte_tokenizer, tmp_path):
    def run(records, **options):
        path = tmp_path / "in.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        record = tools.encode(byte_tokenizer, [path], out=tmp_path / "out", settings=EncodeSettings(**options))
        assert record["tokenizer_checksum"] == load(byte_tokenizer).checksum
        return record, datasets.load_dataset(str(tmp_path / "out"), cache_dir=tmp_path / "cache")["train"][:]

    return run


def test_truncated_rows_are_what_transformers_gives(byte_tokenizer, encoded):
    texts = ["a", invented_text(1), "b[EOS]"]
    record, rows = encoded([{"text": text} for text in [*texts, None]], max_length=9, truncate=True)
    loaded = AutoTokenizer.from_pretrained(byte_tokenizer, split_special_tokens=True)
    assert rows == dict(loaded(texts, padding="max_length", truncation=True, max_length=9))
    assert (record["truncated"], record["empty_records"], 1 in rows["input_ids"][2]) == (1, 1, False)


@pytest.mark.parametrize("length", [1, 7, 64])
def test_a_long_document_goes_on_in_further_rows(byte_tokenizer, encoded, length):
    texts = [invented_text(1), "a" * 7, invented_text(2)]
    record, rows = encoded([{"text": text} for text in texts], max_length=length)
    whole = [encoding.ids for encoding in load(byte_tokenizer).tokenizer.encode_batch(texts)]
    unpadded = [ids[: sum(mask)] for ids, mask in zip(rows["input_ids"], rows["attention_mask"], strict=True)]
    assert unpadded == [ids[at : at + length] for ids in whole for at in range(0, len(ids), length)]
    assert (record["documents"], record["truncated"], set(map(len, rows["input_ids"]))) == (3, 0, {length})


def test_each_further_row_has_the_tokenizers_own_special_tokens(tmp_path):
    (tmp_path / "in.txt").write_text("甲乙丙丁戊\n", "utf-8")
    tools.train([tmp_path / "in.txt"], out=tmp_path, settings=tools.TrainSettings(model="wordpiece", vocab_size=30))
    tools.encode(tmp_path, [tmp_path / "in.txt"], out=tmp_path / "out", settings=EncodeSettings(max_length=5))
    rows = pq.read_table(tmp_path / "out/train-00000.parquet")["input_ids"].to_pylist()
    spelt = ["".join(map(load(tmp_path).tokenizer.id_to_token, row)) for row in rows]
    assert spelt == ["[CLS]甲乙丙[SEP]", "[CLS]丁戊[SEP][PAD]"]


def test_truncate_is_refused_where_it_would_cut_nothing():
    with pytest.raises(ZhcorpusError, match="--truncate does not go with --form flat"):
        EncodeSettings(form="flat", truncate=True)


def test_encoding_again_into_the_same_folder_loads_the_new_ids(encoded):
    assert encoded([{"text": "a"}], max_length=1)[1] != encoded([{"text": "b"}], max_length=1)[1]


def test_a_special_tokens_text_is_that_token_if_asked(encoded):
    assert encoded([{"text": "[EOS]"}], max_length=2, allow_special=True)[1]["input_ids"] == [[1, 0]]


def test_pairs_keep_eos_and_ignore_padding(byte_tokenizer, encoded):
    records = [{"translation": {"zh": "甲", "en": target}} for target in ("a", "x y z " * 9)]
    options = {"text_column": "translation.zh", "target_column": "translation.en", "prefix": "to English: "}
    _, rows = encoded(records, form="pairs", max_length=30, max_target_length=4, **options)
    assert (rows["labels"][0][1:], rows["labels"][1][-1]) == ([1, -100, -100], 1)
    assert load(byte_tokenizer).tokenizer.decode(rows["input_ids"][0]) == "to English: 甲"


def test_packed_blocks_are_the_documents_between_eos(byte_tokenizer, encoded):
    texts = [invented_text(seed) for seed in range(5)]
    record, rows = encoded([{"text": text} for text in texts], form="packed", max_length=64)
    stream = [number for text in texts for number in [*load(byte_tokenizer).tokenizer.encode(text).ids, 1]]
    assert [number for row in rows["input_ids"] for number in row] == stream[: len(stream) - record["leftover_tokens"]]
    assert {len(row) for row in rows["input_ids"]} == {64} and record["leftover_tokens"] < 64


def test_a_missing_extra_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tiktoken", None)
    with pytest.raises(ZhcorpusError, match=r"pip install '\.\[tiktoken\]'"):
        tools.from_tiktoken("cl100k_base", out=tmp_path)
