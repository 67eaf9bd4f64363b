"""What a user is told of a release, in the terminal, the UI and the report."""

import html
import shutil
from pathlib import Path

import datasets
import pytest
from markdown_it import MarkdownIt
from support.dumps import invented_pages, page
from support.releases import make_release

from zhcorpus.release.report import markdown
from zhcorpus.release.report.summary import summary_of
from zhcorpus.release.store import Release


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"no_train": False}, "so the vocabulary is smaller"),
        ({"pages": [page(1, "空", "{{Infobox}}")]}, "The corpus is empty"),
        ({"pages": invented_pages(9)}, "so this was kept aside"),
        ({"date": "2026-10-01"}, "is newer"),
        ({"min_chars": 3}, "made with other settings"),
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


def test_accepting_another_variant_leaves_latest_alone(tmp_path):
    make_release(tmp_path, no_train=True)
    make_release(tmp_path, no_train=True, variant="zh-tw")
    shrunken = make_release(tmp_path, "2026-12-01", invented_pages(9), no_train=True, variant="zh-tw")
    assert summary_of(shrunken).warnings[-1].endswith(f"promote {shrunken.path} --keep-latest")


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
