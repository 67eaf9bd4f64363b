from dataclasses import replace

import pytest
from support.dumps import invented_pages
from support.releases import carry_out, make_plan, make_release

from zhcorpus import ZhcorpusError
from zhcorpus.settings import DEFAULT_ROLES, Settings
from zhcorpus.steps.plan import clear_older_work


@pytest.mark.parametrize(
    "change", [{"variant": "zh-tw"}, {"vocab_size": 999}, {"no_train": True}, {"pages": invented_pages(3)}]
)
def test_what_decides_the_content_decides_the_name(tmp_path, change):
    assert make_plan(tmp_path, **change).digest != make_plan(tmp_path).digest


@pytest.mark.parametrize("change", [{"workers": 3}, {"keep_dumps": True}, {"contact": "me"}, {"vocab_size": 40_960}])
def test_nothing_else_changes_the_name(tmp_path, change):
    assert make_plan(tmp_path, **change).digest == make_plan(tmp_path).digest


def test_a_changed_default_gives_a_new_release_with_a_new_tokenizer(tmp_path, set_default):
    set_default("vocab_size", 600)
    old = make_release(tmp_path)
    set_default("vocab_size", 700)
    plan = make_plan(tmp_path)
    assert plan.finished() is None
    assert (old.manifest.tokenizer.entries, carry_out(plan).manifest.tokenizer.entries) == (600, 700)


def test_changed_default_tokens_give_a_new_name(tmp_path, monkeypatch):
    before = make_plan(tmp_path).digest
    monkeypatch.setitem(DEFAULT_ROLES, "eos", "</s>")
    assert make_plan(tmp_path).digest != before


def test_a_finished_release_is_found_unless_it_is_damaged(tmp_path):
    plan = make_plan(tmp_path, no_train=True)
    assert plan.finished() is None
    release = carry_out(plan)
    assert plan.finished() == release
    (release.path / "report.html").unlink()
    with pytest.raises(ZhcorpusError, match=r"damaged \(report.html\)"):
        plan.finished()


def test_a_release_from_the_other_layout_serves_only_if_its_values_are_the_same(tmp_path, set_default):
    def from_site(layout, articles):
        plan = make_plan(tmp_path, pages=invented_pages(articles), no_train=True)
        return replace(plan, source=replace(plan.source, layout=layout))

    release = carry_out(from_site("legacy", 5))
    assert from_site("export", 6).finished() == release
    assert from_site("legacy", 6).finished() is None
    set_default("variant", "zh-tw")
    assert from_site("export", 6).finished() is None


@pytest.mark.parametrize(("keep_dumps", "kept"), [(False, []), (True, ["downloads/2026-10-01"])])
def test_only_older_work_is_cleared_and_never_a_dump_that_was_given(tmp_path, keep_dumps, kept):
    staying = ["2026-11-01-aa", "2026-12-01-bb", "downloads/2026-09-01", "downloads/2026-11-01"]
    names = [*staying, "2026-10-01-cc", "undated-dd", "downloads/2026-10-01"]
    for name in names:
        (tmp_path / name).mkdir(parents=True)
    settings = Settings(dump=[tmp_path / "downloads/2026-09-01/a.bz2"], keep_dumps=keep_dumps)
    clear_older_work(tmp_path / "2026-11-01-aa", "2026-11-01", settings)
    assert [name for name in names if (tmp_path / name).exists()] == staying + kept


def test_multistream_does_not_make_a_month_again_that_came_from_one_stream(tmp_path):
    def from_site(name, articles):
        plan = make_plan(tmp_path, pages=invented_pages(articles), no_train=True)
        files = (replace(plan.source.files[0], name=name),)
        return replace(plan, source=replace(plan.source, layout="legacy", files=files))

    release = carry_out(from_site("pages-articles.xml.bz2", 5))
    assert from_site("pages-articles-multistream.xml.bz2", 6).finished() == release
