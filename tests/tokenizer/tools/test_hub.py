"""The tools on models from the Hugging Face hub, with torch, and in transformers 4."""

import gzip
import json
import os
import shutil

import datasets
import pytest
import tiktoken
import transformers
from support.commands import environment, free_port, run
from support.llama import save_llama_2_kind
from transformers import AutoTokenizer

from zhcorpus import ZhcorpusError
from zhcorpus import tokenizer as tools
from zhcorpus.tokenizer import EncodeSettings, TrainSettings

pytestmark = pytest.mark.slow
torch = pytest.importorskip("torch")
GPT2, SMALL_GPT2, T5, ROBERTA = (
    "openai-community/gpt2",
    "distilbert/distilgpt2",
    "google-t5/t5-small",
    "FacebookAI/roberta-base",
)
TEXT = "2024年，Baby shark's café <#> <CLS>\n\n  1234567 雾溪<think><|endoftext|>"


def embeddings(loader, name):
    return loader.from_pretrained(name).get_input_embeddings().weight


def test_markers_get_the_next_ids_and_the_rest_is_unchanged(tmp_path):
    assert tools.add_special(ROBERTA, ["<#>", "<$>"], out=tmp_path) == {"<#>": 50265, "<$>": 50266}
    text = "A <mask> shark"
    assert AutoTokenizer.from_pretrained(tmp_path).encode(text) == AutoTokenizer.from_pretrained(ROBERTA).encode(text)


@pytest.mark.parametrize(
    ("name", "loader", "number", "rows"),
    [
        (SMALL_GPT2, transformers.AutoModelForCausalLM, 50257, 50258),
        (T5, transformers.AutoModelForSeq2SeqLM, 32100, 32128),
    ],
)
def test_a_checkpoint_grows_and_never_shrinks(tmp_path, name, loader, number, rows):
    tools.add_special(name, roles={"cls_token": "<CLS>"}, out=tmp_path, checkpoint=name)
    tokenizer, old, new = (
        AutoTokenizer.from_pretrained(tmp_path),
        embeddings(loader, name),
        embeddings(loader, tmp_path),
    )
    assert (tokenizer.cls_token_id, len(new)) == (number, rows)
    assert torch.equal(new[: len(old)], old)
    ids = torch.tensor([tokenizer.encode("a<CLS>")])
    assert number in ids and loader.from_pretrained(tmp_path)(input_ids=ids, labels=ids).loss.isfinite()


def test_a_checkpoint_has_ordinary_permissions_and_spares_trained_weights(chat_tokenizer, tmp_path):
    base, out = tmp_path / "base", tmp_path / "out"
    config = transformers.GPT2Config(vocab_size=3000, n_embd=16, n_layer=1, n_head=1)
    transformers.GPT2LMHeadModel(config).save_pretrained(base)
    for markers in (["<#>"], [f"<{number}>" for number in range(40)]):
        tools.add_special(chat_tokenizer, markers, out=out, checkpoint=base)
    assert len({path.stat().st_mode for path in out.iterdir()}) == 1
    transformers.GPT2LMHeadModel(config).save_pretrained(out)
    before = {path: path.read_bytes() for path in out.iterdir()}
    with pytest.raises(ZhcorpusError, match="zhcorpus did not write it"):
        tools.add_special(chat_tokenizer, ["<$>"], out=out, checkpoint=base)
    assert {path: path.read_bytes() for path in out.iterdir()} == before


def test_gpt2_learns_chinese(shared, tmp_path):
    with gzip.open(shared / "text/zhwiki-hans.jsonl.gz") as file:
        lines = file.readlines()
    (tmp_path / "train.jsonl").write_bytes(b"".join(lines[100:500]))
    (tmp_path / "held.jsonl").write_bytes(b"".join(lines[:30]))
    out, loader = tmp_path / "out", transformers.AutoModelForCausalLM
    tools.extend(GPT2, [tmp_path / "train.jsonl"], new_tokens=4000, out=out, checkpoint=SMALL_GPT2)
    before, after = tools.compare([GPT2, out], [tmp_path / "held.jsonl"]).values()
    assert after.tokens <= 0.4 * before.tokens and after.round_trips == after.documents
    old, new = AutoTokenizer.from_pretrained(GPT2), AutoTokenizer.from_pretrained(out)
    (number,) = new.encode("中国")
    assert torch.allclose(embeddings(loader, out)[number], embeddings(loader, SMALL_GPT2)[old.encode("中国")].mean(0))


@pytest.mark.parametrize("name", ["cl100k_base", "o200k_base"])
def test_openais_encodings_keep_their_ids(shared, tmp_path, monkeypatch, name):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(shutil.copytree(shared / "tiktoken", tmp_path / "cache")))
    tools.from_tiktoken(name, out=tmp_path / "out")
    ours, theirs = AutoTokenizer.from_pretrained(tmp_path / "out"), tiktoken.get_encoding(name)
    with gzip.open(shared / "text/abstracts-hans.jsonl.gz") as lines:
        texts = [TEXT, "<|endofprompt|> \n ", *(json.loads(line)["text"] for line in lines)]
    assert ours(texts)["input_ids"] == theirs.encode_batch(texts, allowed_special="all")
    assert (len(ours), ours.eos_token_id) == (theirs.n_vocab, theirs.eot_token)
    assert ours.pad_token_id not in (None, ours.eos_token_id)


def test_ids_out_of_merge_order_are_not_exported(tmp_path):
    tools.to_tiktoken(GPT2, out=tmp_path)
    with pytest.raises(ZhcorpusError, match="order of the ids"):
        tools.to_tiktoken(ROBERTA, out=tmp_path)


@pytest.mark.parametrize("form", ["rows", "pairs", "packed"])
def test_a_tiny_model_takes_a_step_on_each_form(tmp_path, form):
    (tmp_path / "in.jsonl").write_text(
        '{"text": "a </s> river runs east", "target": "ein Fluss fließt nach Osten"}\n' * 9, "utf-8"
    )
    settings = EncodeSettings(form=form, max_length=16, target_column="target" if form == "pairs" else None)
    tools.encode(T5, [tmp_path / "in.jsonl"], out=tmp_path / "out", settings=settings)
    batch = datasets.load_dataset(str(tmp_path / "out"), cache_dir=tmp_path / "cache")["train"].with_format("torch")[:2]
    assert 1 not in batch["input_ids"][0][:8], "the text </s> became the token"
    if form == "pairs":
        config = transformers.T5Config(
            d_model=16, d_ff=16, num_layers=1, num_heads=1, dropout_rate=0, decoder_start_token_id=0
        )
        model = transformers.T5ForConditionalGeneration(config)
    else:
        model = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_embd=16, n_layer=1, n_head=1)).eval()
        batch["labels"] = batch["input_ids"]
    loss = model(**batch).loss
    loss.backward()
    torch.optim.SGD(model.parameters(), lr=0.01).step()
    assert model(**batch).loss < loss


def test_an_unreachable_hub_gets_one_sentence(tmp_path):
    env = environment(HF_ENDPOINT=f"http://127.0.0.1:{free_port()}", HF_HOME=str(tmp_path))
    assert "check the name" in run("tokenizer", "show", "nobody/nothing", "a", env=env, check=False).stderr


@pytest.mark.skipif("TRANSFORMERS_4_PYTHON" not in os.environ, reason="`make test-all` makes that environment")
def test_every_kind_of_folder_gives_the_same_ids_in_transformers_4(prose, tmp_path):
    for kind, options in {
        "char": {},
        "byte": {"level": "byte"},
        "chat": {"preset": "chat"},
        "wordpiece": {"model": "wordpiece", "lowercase": True},
    }.items():
        tools.train(
            [prose], out=tmp_path / kind, settings=TrainSettings(vocab_size=1500, special_token=["<#>"], **options)
        )
    for name in (ROBERTA, T5, "google-bert/bert-base-uncased"):
        tools.add_special(name, ["<#>"], out=tmp_path / name.split("/")[1])
    tools.extend(GPT2, [prose], new_tokens=100, out=tmp_path / "extended")
    llama_2 = save_llama_2_kind(prose.read_text("utf-8"), tmp_path / ".llama")
    tools.extend(llama_2, [prose], new_tokens=100, out=tmp_path / "with fallback")
    tools.to_tiktoken(tmp_path / "byte", out=tmp_path / ".ranks")
    tools.from_tiktoken(tmp_path / ".ranks", out=tmp_path / "converted")
    folders = sorted(tmp_path.glob("[!.]*"))
    script = "import sys, transformers as t; print(t.__version__[0], "
    script += "[t.AutoTokenizer.from_pretrained(f).encode(sys.argv[1]) for f in sys.argv[2:]])"
    old = run("-c", script, TEXT, *folders, command=[os.environ["TRANSFORMERS_4_PYTHON"]]).stdout
    assert old == f"4 {[AutoTokenizer.from_pretrained(folder).encode(TEXT) for folder in folders]}\n"
    assert old == f"4 {[tools.show(folder, TEXT).ids for folder in folders]}\n"
