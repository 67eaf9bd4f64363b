"""`encode --form flat` and `--form megatron`, and what all forms do with special tokens and broken characters."""

import json
from dataclasses import replace

import numpy as np
import pytest
from support.chats import MESSAGES, SHAPES, write_lines
from support.commands import call
from support.dumps import invented_pages
from support.releases import make_release
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from zhcorpus import ZhcorpusError
from zhcorpus import tokenizer as tools
from zhcorpus.inputs.reading import documents
from zhcorpus.io import texts
from zhcorpus.settings import EncodeSettings, TextOptions, TrainSettings
from zhcorpus.tokenizer.folder import load


def flat(tokenizer, folder, records, **options):
    source = write_lines(folder / "in.jsonl", records)
    record = tools.encode(tokenizer, [source], out=folder / "out", settings=EncodeSettings(form="flat", **options))
    return np.fromfile(folder / "out/train.bin", record["dtype"]).tolist()


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return make_release(tmp_path_factory.mktemp("release"), pages=invented_pages(400), no_train=True)


@pytest.fixture(scope="module", params=["small", "large"])
def sized(request, byte_tokenizer, tmp_path_factory):
    """A tokenizer, and whether its ids need more than 16 bits. The large one's EOS has the highest id."""
    if request.param == "small":
        return byte_tokenizer, False
    bundle, out = load(byte_tokenizer), tmp_path_factory.mktemp("large")
    layout = json.loads(bundle.tokenizer.to_str())
    layout["model"]["vocab"] |= {f"<{number}>": number for number in range(700, 66_000)}
    bundle = replace(bundle, tokenizer=Tokenizer.from_str(json.dumps(layout)))
    bundle.tokenizer.add_special_tokens(["<end>"])
    replace(bundle, roles={"eos": "<end>"}).save(out)
    return out, True


def expected_ids(tokenizer, release, split):
    bundle, articles = load(tokenizer), list(documents(release.shards(split), TextOptions()))
    assert articles
    return [[*encoding.ids, bundle.role_id("eos")] for encoding in bundle.tokenizer.encode_batch(articles)]


def test_a_flat_file_is_each_splits_documents_with_eos_after_each(sized, release, tmp_path, monkeypatch):
    tokenizer, is_large = sized
    monkeypatch.setattr(texts, "BLOCK", 20_000)
    record = tools.encode(tokenizer, [release.path], out=tmp_path, settings=EncodeSettings(form="flat"))
    assert record["dtype"] == ("uint32" if is_large else "uint16")
    for split, name in (("train", "train.bin"), ("validation", "val.bin")):
        ids = [number for document in expected_ids(tokenizer, release, split) for number in document]
        assert np.memmap(tmp_path / name, record["dtype"], "r").tolist() == ids and record["tokens"][split] == len(ids)


@pytest.mark.slow
def test_megatron_reads_the_files_and_would_write_the_same(sized, release, tmp_path, monkeypatch):
    megatron = pytest.importorskip("megatron.core.datasets.indexed_dataset")
    tokenizer, _ = sized
    monkeypatch.setattr(texts, "BLOCK", 20_000)
    tools.encode(tokenizer, [release.path], out=tmp_path / "ours", settings=EncodeSettings(form="megatron"))
    for split in ("train", "validation"):
        expected = expected_ids(tokenizer, release, split)
        data = megatron.IndexedDataset(str(tmp_path / "ours" / split))
        assert [data[number].tolist() for number in range(len(data))] == expected
        dtype = megatron.DType.optimal_dtype(load(tokenizer).size)
        builder = megatron.IndexedDatasetBuilder(str(tmp_path / f"{split}.bin"), dtype)
        for ids in expected:
            builder.add_document(ids, [len(ids)])
        builder.finalize(str(tmp_path / f"{split}.idx"))
        for name in (f"{split}.bin", f"{split}.idx"):
            assert (tmp_path / name).read_bytes() == (tmp_path / "ours" / name).read_bytes()


def test_a_chat_in_a_stream_is_written_with_the_template_if_there_is_one(chat_tokenizer, byte_tokenizer, tmp_path):
    records, loaded = (
        [{"text": "甲"}, SHAPES["sharegpt"], {"text": "乙"}],
        AutoTokenizer.from_pretrained(chat_tokenizer),
    )
    chat = loaded.apply_chat_template(MESSAGES, tokenize=False)
    written = loaded.decode(flat(chat_tokenizer, tmp_path, records))
    assert written == f"甲<|endoftext|>{chat}<|endoftext|>乙<|endoftext|>"
    assert json.loads((tmp_path / "out/encoded.json").read_bytes())["eos_id"] == loaded.encode("<|endoftext|>")[0]
    plain = load(byte_tokenizer).tokenizer.decode(flat(byte_tokenizer, tmp_path, records), skip_special_tokens=False)
    assert plain == "甲[EOS]請簡短\n霧溪在哪裡？\n在東邊。\n遠嗎？\n不遠。[EOS]乙[EOS]"


def test_a_folder_of_code_keeps_every_line_break(byte_tokenizer, tmp_path):
    (tmp_path / "code").mkdir()
    for name in ("a.py", "b.md", "c.txt"):
        (tmp_path / "code" / name).write_bytes("甲\r\n\n    乙\n".encode())
    tools.encode(byte_tokenizer, [tmp_path / "code"], out=tmp_path / "out", settings=EncodeSettings(form="flat"))
    ids = np.fromfile(tmp_path / "out/train.bin", "uint16").tolist()
    written = load(byte_tokenizer).tokenizer.decode(ids, skip_special_tokens=False)
    assert written == "甲\r\n\n    乙\n[EOS]" * 2 + "甲[EOS]    乙[EOS]"


@pytest.mark.parametrize("options", [{}, {"model": "wordpiece"}], ids=["bpe", "wordpiece"])
def test_a_special_token_of_one_character_stays_text(prose, tmp_path, options):
    folder, settings = tmp_path / "tokenizer", TrainSettings(vocab_size=600, special_token=["§"], **options)
    tools.train([prose], out=folder, settings=settings)
    assert 7 not in flat(folder, tmp_path, [{"text": "a § 1"}])
    assert 7 in flat(folder, tmp_path, [{"text": "a § 1"}], allow_special=True)


def test_an_ordinary_token_that_was_made_special_stays_text(byte_tokenizer, tmp_path):
    word = next(
        token for token in sorted(load(byte_tokenizer).tokenizer.get_vocab()) if token.isascii() and token[1:].isalpha()
    )
    ids = tools.add_special(byte_tokenizer, [word, "#"], out=tmp_path / "marked")
    *written, _ = flat(tmp_path / "marked", tmp_path, [{"text": word}])
    assert ids[word] not in written and load(byte_tokenizer).tokenizer.decode(written) == word
    with pytest.raises(ZhcorpusError, match=r"holds '#'.*--allow-special"):
        flat(tmp_path / "marked", tmp_path, [{"text": "# 1"}])


@pytest.mark.parametrize("form", ["rows", "chat", "flat"])
def test_half_of_a_surrogate_pair_is_replaced_and_reported(chat_tokenizer, tmp_path, capsys, form):
    source = write_lines(tmp_path / "in.jsonl", [{"instruction": "问", "output": "好\ud83d"}, SHAPES["alpaca"]])
    status, said = call(
        capsys, "tokenizer", "encode", chat_tokenizer, source, "--form", form, "--out", tmp_path / "out"
    )
    assert status == 0 and "1 texts held half of a surrogate pair" in said
    assert call(capsys, "tokenizer", "compare", chat_tokenizer, "--text", source)[0] == 0
