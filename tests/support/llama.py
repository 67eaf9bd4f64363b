"""llama.cpp's own programs, and small models and tokenizers to give them."""

import json
import shutil
import subprocess
from contextlib import contextmanager, suppress

import pytest
import requests
from tokenizers import Tokenizer, decoders, models, normalizers, processors, trainers

from support.commands import free_port, wait_for
from zhcorpus.tokenizer.folder import TokenizerBundle

needs_llama_cpp = pytest.mark.skipif(not shutil.which("llama-server"), reason="no llama.cpp")


def llama_ids(gguf, text):
    command = ["llama-tokenize", "--model", gguf, "--stdin", "--ids", "--no-escape", "--log-disable"]
    return json.loads(subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout)


@contextmanager
def llama_server(gguf):
    """Yield a function that posts JSON to a server of this model on loopback."""
    port, http = free_port(), requests.Session()
    http.trust_env = False

    def post(path, **body):
        answer = http.post(f"http://127.0.0.1:{port}/{path}", json=body, timeout=120)
        assert answer.ok, answer.text
        return answer.json()

    def is_ready():
        assert process.poll() is None, "llama-server has ended"
        with suppress(requests.ConnectionError):
            return http.get(f"http://127.0.0.1:{port}/health", timeout=10).ok

    options = f"--host 127.0.0.1 --port {port} --ctx-size 512 --parallel 1 --threads 1 --jinja --offline --no-warmup"
    with gguf.with_suffix(".log").open("wb") as log:
        process = subprocess.Popen(["llama-server", "--model", gguf, *options.split()], stdout=log, stderr=log)
    try:
        wait_for(is_ready)
        yield post
    finally:
        process.kill()
        process.wait()


def save_llama_2_kind(text, out, entries=700):
    """BPE with byte fallback that writes a space as ▁, cuts nowhere, and knows only a few Chinese characters."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    fixed = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    words = [word for word in text.split() if word.isascii()] + list("，。的是年在") * 2
    tokenizer.train_from_iterator(words, trainers.BpeTrainer(vocab_size=entries, special_tokens=fixed))
    learnt = json.loads(tokenizer.to_str())["model"]
    model = models.BPE(learnt["vocab"], [*map(tuple, learnt["merges"])], unk_token="<unk>", byte_fallback=True)
    result = Tokenizer(model)
    result.normalizer = tokenizer.normalizer
    result.add_special_tokens(fixed[:3])
    result.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 1)])
    steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
    result.decoder = decoders.Sequence(steps)
    TokenizerBundle(result, {"unk": "<unk>", "bos": "<s>", "eos": "</s>"}, {}).save(out)
    return out
