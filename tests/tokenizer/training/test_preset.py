"""`--preset chat`, and the options that it stands for."""

import json

import pytest
from support.chats import MESSAGES
from support.commands import call
from transformers import AutoTokenizer

from zhcorpus import tokenizer as tools
from zhcorpus.settings import TrainSettings
from zhcorpus.tokenizer.folder import load

GB2312 = [character for character in map(chr, range(0x4E00, 0xA000)) if character.encode("gb2312", "ignore")]


@pytest.fixture(scope="module")
def loaded(chat_tokenizer):
    return AutoTokenizer.from_pretrained(chat_tokenizer)


def test_the_template_writes_chatml_and_marks_the_answers(loaded):
    turns = "".join(f"<|im_start|>{turn['role']}\n{turn['content']}<|im_end|>\n" for turn in MESSAGES[:2])
    prompt = loaded.apply_chat_template(MESSAGES[:2], tokenize=False, add_generation_prompt=True)
    assert prompt == f"{turns}<|im_start|>assistant\n"
    got = loaded.apply_chat_template(MESSAGES, return_dict=True, return_assistant_tokens_mask=True)
    answers = [number for number, is_answer in zip(got["input_ids"], got["assistant_masks"], strict=True) if is_answer]
    assert loaded.decode(answers) == "在東邊。<|im_end|>不遠。<|im_end|>"
    assert (loaded.eos_token, loaded.pad_token) == ("<|im_end|>", "<|endoftext|>")


def test_the_template_loses_no_tool_call_and_no_reasoning(loaded):
    call_of_tool = {"type": "function", "function": {"name": "查", "arguments": {"地": "雾溪"}}}
    turn = {"role": "assistant", "content": None, "reasoning_content": "想", "tool_calls": [call_of_tool]}
    assert loaded.apply_chat_template([turn], tools=[{"name": "查"}], tokenize=False) == (
        '<|im_start|>system\n<tools>\n{"name": "查"}\n</tools><|im_end|>\n'
        "<|im_start|>assistant\n<think>\n想\n</think>\n\n"
        '<tool_call>\n{"name": "查", "arguments": {"地": "雾溪"}}\n</tool_call><|im_end|>\n'
    )


def test_think_tokens_are_whole_and_survive_skipping(loaded):
    ids = loaded.encode("<think></think><|im_end|>")
    assert (len(ids), loaded.decode(ids, skip_special_tokens=True)) == (3, "<think></think>")


@pytest.mark.parametrize(
    ("size", "level", "expected"), [(16_000, "byte", 6763), (8000, "byte", 4000), (8000, "char", 4000)]
)
def test_common_characters_are_one_token_though_the_text_lacks_them(prose, tmp_path, size, level, expected):
    tools.train([prose], out=tmp_path, settings=TrainSettings(preset="chat", vocab_size=size, level=level))
    tokenizer = load(tmp_path).tokenizer
    whole = [character for character in GB2312 if len(tokenizer.encode(character)) == 1]
    unseen = set(whole) - set(prose.read_text("utf-8"))
    assert len(unseen) <= expected <= len(whole) and set("哦嗯咱啥嗨") <= unseen
    assert "\ufffd" not in "".join(tokenizer.decode([number]) for number in tokenizer.encode("".join(whole)).ids)


def test_the_smallest_vocabulary_is_not_exceeded(prose, tmp_path):
    assert tools.train([prose], out=tmp_path, settings=TrainSettings(preset="chat", vocab_size=300))["entries"] == 300


def test_add_special_uses_the_spare_slots_and_then_grows(chat_tokenizer, tmp_path):
    markers = [f"<工具{number}>" for number in range(33)]
    ids = tools.add_special(chat_tokenizer, markers, out=tmp_path)
    assert list(ids.values()) == [*range(3, 35), 3000]
    grown = AutoTokenizer.from_pretrained(tmp_path)
    assert (len(grown), grown.encode("<工具0>"), "<|reserved_0|>" in grown.get_vocab()) == (3001, [3], False)


def test_an_option_overrides_the_preset_even_with_its_own_default(prose, tmp_path, capsys):
    options = ("--level", "char", "--reserve", 0, "--special-token", "<#>", "--role", "eos=<|endoftext|>")
    assert call(capsys, "train", prose, "--out", tmp_path, "--vocab-size", 900, "--preset", "chat", *options)[0] == 0
    bundle = load(tmp_path)
    assert json.loads(bundle.tokenizer.to_str())["model"]["byte_fallback"]
    assert list(bundle.special_tokens) == ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<#>"]
    assert bundle.roles["eos"] == "<|endoftext|>" and bundle.chat_template
