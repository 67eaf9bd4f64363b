"""A tokenizer's figures come from enough text that it was not trained on, or there are none."""

import json

import numpy as np
import pytest
from support.commands import articles, call, manifest
from support.dumps import invented_pages, page
from support.releases import make_release
from tokenizers import Tokenizer

from zhcorpus.corpus.schema import is_validation
from zhcorpus.release.manifest import read_manifest
from zhcorpus.release.report import markdown
from zhcorpus.release.report.summary import summary_of

HELD_OUT_ID = 1000 + int(np.argmax(is_validation(np.arange(1000, 5000))))


def release_with(folder, held_out_characters):
    held_out = [page(HELD_OUT_ID, "留", "甲" * (held_out_characters - 1) + "。")] if held_out_characters else []
    return make_release(folder, pages=[*invented_pages(20), *held_out], vocab_size=600)


def all_that_is_said_of(release):
    summary = summary_of(release)
    pages = [(release.path / name).read_text("utf-8") for name in ("report.html", "corpus/README.md")]
    return "\n".join([summary.as_text(), *markdown.artifacts(release, summary, None).values(), *pages]).lower()


@pytest.mark.parametrize("characters", [0, 85, 9999])
def test_too_little_held_out_text_gives_no_figure_anywhere(tmp_path, capsys, characters):
    release = release_with(tmp_path, characters)
    record = manifest(release.path)["tokenizer"]
    assert (record["entries"], record["measured_on"], record["figures"]) == (600, None, None)
    assert manifest(release.path)["estimated_tokens"] is None
    said = all_that_is_said_of(release)
    assert "characters a token" not in said and "too little held-out text" in said
    status, said = call(capsys, "tokenizer", "compare", release.path, "--text", release.path, "--json")
    assert status == 1 and f"has {characters:,} characters, and comparing needs 10,000" in said


def test_figures_that_an_older_release_took_from_its_training_text_are_not_shown(request):
    (stored,) = request.config.rootpath.glob("tests/released/format-1/2026-*")
    record = read_manifest(stored).tokenizer
    record.figures.characters = 1_000_000
    assert record.measured_on == "train" and record.figures_to_show is None


def test_the_estimate_of_the_corpus_is_near_its_real_tokens(tmp_path):
    pages = [*invented_pages(40, sentences=100), *invented_pages(1, HELD_OUT_ID, sentences=500)]
    release = make_release(tmp_path, pages=pages, vocab_size=1500)
    tokenizer = Tokenizer.from_file(str(release.path / "tokenizer/tokenizer.json"))
    counted = sum(len(tokenizer.encode(article["text"])) for article in articles(release.path))
    assert manifest(release.path)["estimated_tokens"] == pytest.approx(counted, rel=0.05)


def test_enough_held_out_text_gives_the_figures_of_that_text_alone(tmp_path, capsys):
    release = release_with(tmp_path, 10_000)
    figures = manifest(release.path)["tokenizer"]["figures"]
    assert (figures["documents"], figures["characters"]) == (1, 10_000)
    assert f"{10_000 / figures['tokens']:.2f} characters a token" in all_that_is_said_of(release)
    (compared,) = json.loads(call(capsys, "tokenizer", "compare", release.path, "--text", release.path, "--json")[1])
    assert compared.items() >= figures.items()
