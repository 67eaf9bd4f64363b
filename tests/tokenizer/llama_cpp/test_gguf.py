"""`to-gguf`. The slow tests give its files to llama.cpp itself."""

import gzip
import json
import random
from pathlib import Path

import gguf
import numpy as np
import pytest
import transformers
from support.chats import MESSAGES
from support.commands import call
from support.dumps import invented_text
from support.llama import llama_ids, llama_server, needs_llama_cpp, save_llama_2_kind
from transformers import AutoTokenizer

from zhcorpus import ZhcorpusError
from zhcorpus import tokenizer as tools
from zhcorpus.tokenizer import TrainSettings

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PARTS = [*"雾溪嗯龘𠀀，。 \n\t\u3000a1٣'😀\u200d\u0301é-", "\r\n", "  ", "'LL", "12345", "👩‍🔬", "🇨🇳", "<think>"]
SHAPE = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}
GROUPED = {**SHAPE, "num_key_value_heads": 2}
LLAMA_3 = {"factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 16}
CONFIGS = {
    "llama": ("llama", GROUPED, "float32"),
    "llama 3": ("llama", {**GROUPED, "rope_scaling": {"rope_type": "llama3", **LLAMA_3}, "head_dim": 32}, "float16"),
    "llama with biases": ("llama", {**SHAPE, "attention_bias": True, "mlp_bias": True}, "float32"),
    "qwen2": ("qwen2", {**GROUPED, "tie_word_embeddings": True}, "float32"),
    "qwen3": ("qwen3", {**GROUPED, "head_dim": 32, "rope_theta": 500.0}, "bfloat16"),
    "gpt2": ("gpt2", {"n_embd": 64, "n_layer": 2, "n_head": 4}, "float32"),
}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({}, "merges characters within pieces"),
        ({"level": "byte"}, "none of llama.cpp's splits"),
        ({"model": "wordpiece"}, "a kind of WordPiece"),
        ({"level": "byte", "split": "gpt4", "no_default_tokens": True}, "no EOS token"),
    ],
)
def test_a_tokenizer_that_llama_cpp_cannot_run_is_refused(prose, tmp_path, capsys, options, reason):
    tools.train([prose], out=tmp_path, settings=TrainSettings(vocab_size=600, **options))
    status, said = call(capsys, "tokenizer", "to-gguf", tmp_path, "--out", tmp_path / "a.gguf")
    assert status == 1 and reason in said and ("--preset chat" in said or "add-special" in said)
    assert not (tmp_path / "a.gguf").exists()


def test_the_file_holds_the_tokens_with_their_kinds_and_the_template(chat_tokenizer, tmp_path):
    assert tools.to_gguf(chat_tokenizer, out=tmp_path / "a.gguf") == []
    keys = {name: field.contents() for name, field in gguf.GGUFReader(tmp_path / "a.gguf").fields.items()}
    loaded = AutoTokenizer.from_pretrained(chat_tokenizer)
    assert keys["tokenizer.ggml.tokens"] == loaded.convert_ids_to_tokens(range(3000))
    kinds = dict(zip(keys["tokenizer.ggml.tokens"], keys["tokenizer.ggml.token_type"], strict=True))
    assert (kinds["<|im_end|>"], kinds["<think>"]) == (gguf.TokenType.CONTROL, gguf.TokenType.USER_DEFINED)
    assert (keys["tokenizer.ggml.eos_token_id"], keys["tokenizer.chat_template"]) == (2, loaded.chat_template)


def make_tokenizer(kind, text, out):
    if kind in ("preset", "single digits"):
        settings = TrainSettings(preset="chat", vocab_size=16_000, single_digits=kind == "single digits")
        tools.train([text, Path(json.__file__).with_name("decoder.py")], out=out, settings=settings)
    elif kind == "llama 2":
        base = save_llama_2_kind(Path(json.__file__).read_text("utf-8"), out.with_name("base"), 1000)
        tools.extend(base, [text], new_tokens=3000, out=out)
    else:
        tools.extend(kind, [text], new_tokens=1000, out=out)


@pytest.mark.slow
@needs_llama_cpp
@pytest.mark.parametrize("kind", ["preset", "single digits", "llama 2", "openai-community/gpt2", SMOL])
def test_llama_cpp_gives_the_same_ids(shared, tmp_path, kind):
    with gzip.open(shared / "text/zhwiki-hans.jsonl.gz") as lines:
        (tmp_path / "text.jsonl").write_bytes(b"".join(lines.readlines()[:100]))
    make_tokenizer(kind, tmp_path / "text.jsonl", tmp_path / "tokenizer")
    assert tools.to_gguf(tmp_path / "tokenizer", out=tmp_path / "a.gguf") == []
    with gzip.open(shared / "text/abstracts-hans.jsonl.gz") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    chance = random.Random(0)
    texts += [Path(__file__).read_text("utf-8"), *("".join(chance.choices(PARTS, k=9)) for _ in range(1000))]
    texts += ["<|im_start|>user\n嗨<|im_end|>\n<|im_start|>assistant\n<think>\n嗯\n</think>\n\n好"]
    loaded = AutoTokenizer.from_pretrained(tmp_path / "tokenizer")
    joined = loaded.eos_token.join(texts)  # A special token parts the texts, so one call is as good as one for each.
    assert llama_ids(tmp_path / "a.gguf", joined) == loaded.encode(joined)


def assert_same_predictions(post, model, ids, tolerance):
    torch = pytest.importorskip("torch")
    expected = model.float()(torch.tensor([ids])).logits[0, -1].log_softmax(0).detach().numpy()
    answer = post("completion", prompt=ids, n_predict=1, n_probs=20, temperature=0, ignore_eos=False)
    (step,) = answer["completion_probabilities"]
    got = {token["id"]: token["logprob"] for token in step["top_logprobs"]}
    assert expected.argmax() in got
    np.testing.assert_allclose(list(got.values()), expected[list(got)], atol=tolerance)


@pytest.mark.slow
@needs_llama_cpp
@pytest.mark.parametrize("name", CONFIGS)
def test_a_whole_model_predicts_the_same_in_llama_cpp(chat_tokenizer, tmp_path, name):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    kind, options, dtype = CONFIGS[name]
    config = transformers.AutoConfig.for_model(kind, vocab_size=3008, max_position_embeddings=512, **options)
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    for parameter in model.parameters():  # With weights this large, a wrong rotation or a lost bias shows.
        parameter.data += torch.randn_like(parameter) * 0.15
    model.to(getattr(torch, dtype)).save_pretrained(tmp_path)
    tools.to_gguf(chat_tokenizer, out=tmp_path / "a.gguf", checkpoint=tmp_path)
    loaded = AutoTokenizer.from_pretrained(chat_tokenizer)
    with llama_server(tmp_path / "a.gguf") as post:
        ids = loaded.encode(invented_text(1))[:60]
        assert_same_predictions(post, model, ids, 0.1 if dtype == "bfloat16" else 0.02)
        prompt = loaded.apply_chat_template(MESSAGES[:-1], tokenize=False, add_generation_prompt=True)
        assert post("apply-template", messages=MESSAGES[:-1])["prompt"] == prompt
    with pytest.raises(ZhcorpusError, match="holds a whole model"):
        tools.to_gguf(chat_tokenizer, out=tmp_path / "a.gguf")


@pytest.mark.slow
@needs_llama_cpp
def test_an_extended_chat_model_runs_in_llama_cpp(prose, tmp_path):
    pytest.importorskip("torch")
    tools.extend(SMOL, [prose], new_tokens=300, out=tmp_path, checkpoint=SMOL)
    tools.to_gguf(tmp_path, out=tmp_path / "a.gguf", checkpoint=tmp_path)
    chat = [{"role": "user", "content": f"What language is this? {invented_text(1)[:30]}"}]
    loaded = AutoTokenizer.from_pretrained(tmp_path)
    ids = loaded.apply_chat_template(chat, add_generation_prompt=True, return_dict=False)
    assert max(ids) >= 49_152
    with llama_server(tmp_path / "a.gguf") as post:
        assert post("tokenize", content=post("apply-template", messages=chat)["prompt"])["tokens"] == ids
        assert_same_predictions(post, transformers.AutoModelForCausalLM.from_pretrained(tmp_path), ids, 0.2)


@pytest.mark.slow
def test_a_model_that_llama_cpp_would_compute_differently_is_refused(chat_tokenizer, tmp_path):
    pytest.importorskip("torch")
    for kind, options, fault in (("llama", {"hidden_act": "gelu"}, "hidden_act"), ("mistral", {}, "only these")):
        config = transformers.AutoConfig.for_model(kind, vocab_size=3000, **GROUPED, **options)
        transformers.AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
        with pytest.raises(ZhcorpusError, match=fault):
            tools.to_gguf(chat_tokenizer, out=tmp_path / "a.gguf", checkpoint=tmp_path)
