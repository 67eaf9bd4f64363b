"""What a user is told of a release, in the terminal, the UI and the report."""

import html
import re
import shutil
from dataclasses import replace
from pathlib import Path

import datasets
import pytest
from markdown_it import MarkdownIt
from support.dumps import invented_pages, page
from support.releases import carry_out, make_plan, make_release

from zhcorpus.release.report import markdown
from zhcorpus.release.report.summary import summary_of
from zhcorpus.release.store import Release


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"no_train": False}, "so the vocabulary is smaller"),
        ({"pages": [page(1, "空", "{{Infobox}}")]}, "The corpus is empty"),
        ({"pages": invented_pages(9)}, "so this was kept aside"),
        ({"pages": [*invented_pages(20), page(30, "壞\x1b", "文")]}, "Skipped page 30, 壞\\x1b: It has the character"),
    ],
)
def test_a_warning_is_in_the_summary_its_artifact_and_the_report(tmp_path, options, warning):
    assert summary_of(make_release(tmp_path, no_train=True)).warnings == []
    release = make_release(tmp_path, **{"date": "2026-12-01", "no_train": True} | options)
    summary = summary_of(release)
    artifact = MarkdownIt().render(markdown.artifacts(release, summary, None)["summary"])
    assert summary.as_text().startswith("Warning: ") and warning in summary.as_text()
    assert warning in artifact and str(release.path) in artifact
    assert warning in html.unescape((release.path / "report.html").read_text("utf-8"))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"date": "2026-10-01"}, "that is from a newer dump"),
        ({"max_articles": 5}, "a trial never replaces a real release"),
        ({"date": "2026-12-01", "pages": invented_pages(9)}, "this release was kept aside"),
    ],
)
def test_the_summary_says_why_latest_stays_and_the_report_says_nothing_of_links(tmp_path, options, reason):
    current = make_release(tmp_path, no_train=True)
    release = make_release(tmp_path, no_train=True, **options)
    advice = "" if release.is_trial else f" To make this the current one: zhcorpus releases promote {release.path}"
    assert summary_of(release).warnings[-1] == f"`latest` stays at {current.path.name}, because {reason}.{advice}"
    assert "latest" not in (release.path / "report.html").read_text("utf-8")


def test_a_run_that_redid_nothing_says_so_and_where_latest_is(tmp_path):
    first, second = (make_release(tmp_path, no_train=True, variant=variant) for variant in ("zh-cn", "zh-tw"))
    summary = summary_of(first, is_new=False)
    for text in (summary.as_text(), markdown.artifacts(first, summary, None)["summary"]):
        assert "nothing in it was redone" in text and "because this release is not new" in text
    assert "redone" not in summary_of(second).as_text()


def test_the_ui_gets_the_forms_names_and_the_terminal_the_options(tmp_path):
    make_release(tmp_path, no_train=True)
    release = make_release(tmp_path, pages=[*invented_pages(20), page(30, "短", "短。")], min_chars=5, train_share=0.9)
    summary = summary_of(release)
    shown = MarkdownIt().render("\n".join(markdown.artifacts(release, summary, None).values()))
    for name in ("min_frequency", "train_share 0.9"):
        assert name in shown and f"--{name.replace('_', '-')}" in summary.as_text()
    assert "Shorter than min_chars" in shown and not re.search("--[a-z]", shown)


@pytest.mark.parametrize("layout", ["legacy", "local"])
def test_only_a_trial_from_the_site_says_that_it_lacks_templates(tmp_path, layout):
    plan = make_plan(tmp_path, no_train=True, max_articles=20)
    release = carry_out(replace(plan, source=replace(plan.source, layout=layout)))
    pages = [(release.path / name).read_text("utf-8") for name in ("report.html", "corpus/README.md")]
    for text in (summary_of(release).as_text(), *pages):
        assert ("lacks most templates" in text) == (layout == "legacy")


def load(line):
    names = {"datasets": datasets}
    exec(line, names)
    return names["corpus"]["train"]


def test_the_line_that_we_print_loads_its_own_release_after_any_other(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    for number, variant, title in (20, "zh-cn", "条目1"), (21, "zh-cn", "条目1"), (21, "zh-tw", "條目1"):
        release = make_release(tmp_path, f"2026-05-{number}", invented_pages(number), no_train=True, variant=variant)
        for line in (
            summary_of(release).code[0],
            f"corpus = datasets.load_dataset('{tmp_path}/data/zhwiki/latest-{variant}/corpus')",
        ):
            assert (len(load(line)), load(line)[0]["title"]) == (number, title)


def test_the_line_for_one_of_the_first_releases_passes_over_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    (stored,) = (Path(__file__).parents[1] / "released/format-1").glob("2*")
    old = Release(shutil.copytree(stored, tmp_path / "old" / stored.name))
    rows = len(load(summary_of(old).code[0]))
    shutil.copy(make_release(tmp_path, pages=invented_pages(rows + 1), no_train=True).shards()[0], old.shards()[0])
    assert len(load(summary_of(old).code[0])) == rows + 1
