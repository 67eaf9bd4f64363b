"""Generated pages of nested templates. `support/nested.py` writes them, and can compare thousands."""

import random

import pytest
from support import nested
from support.wikis import as_templates, document_in, losses_of, wiki_of

from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.expand.templates import Templates
from zhcorpus.wikitext.write.text import write_text


@pytest.mark.slow
def test_a_value_is_that_of_mediawiki_or_unknown(tmp_path):
    counts, wrong = nested.compare(seed=1, count=500, folder=tmp_path)
    assert wrong == []
    assert counts["same"] > 400


def results(pages, order, templates, whole):
    documents = {i: clean_page(pages[i], title=nested.TITLE, templates=templates, whole=whole) for i in order}
    return {i: (write_text(document).text, losses_of(document)) for i, document in documents.items()}


@pytest.mark.parametrize("whole", [False, True])
def test_the_order_of_pages_never_matters(whole):
    library, pages = nested.generated(seed=2, count=150)
    cycle = {"Ping": "{{#if:{{{1|}}}|{{Pong}}}}{{Navbox}}", "Pong": "{{#if:{{{1|}}}|{{Ping}}}}{{Ambox}}"}
    pages += ["甲{{Ping}}乙。", "甲{{Pong}}乙。", "甲{{Ping|1}}乙。", "甲{{Pong|1}}乙。"]
    order = list(range(len(pages)))
    with wiki_of(library | as_templates(cycle)) as wiki:
        dump = wiki._templates.library
        alone = {i: results(pages, [i], Templates(dump), whole)[i] for i in order}
        for shuffled in order, order[::-1], random.Random(0).sample(order, len(order)):
            assert results(pages, shuffled, Templates(dump), whole) == alone


def test_one_computed_key_does_not_make_a_switch_expand_the_others(monkeypatch):
    monkeypatch.setattr("zhcorpus.wikitext.expand.expander.MAX_STEPS", 5000)
    keys = range(16_000)
    sources = {
        "One": "{{#switch:{{{1}}}|{{{2|x}}}=0|" + "|".join(f"{key}={key + 7}" for key in keys) + "}}",
        "All": "{{#switch:{{{1}}}|" + "|".join(f"{{{{{{2|{key}}}}}}}={key + 7}" for key in keys) + "}}",
    }
    with wiki_of(as_templates(sources)) as wiki:
        assert wiki.clean("有{{one|15999}}人。" * 500 + "有{{one|5|5}}人。") == "有16006人。" * 500 + "有0人。"
        assert wiki.clean("有{{all|10}}人。") == "有17人。"
        assert list(losses_of(document_in(wiki, "有{{all|15999}}人。"))) == [("unknown_template", "All")]
