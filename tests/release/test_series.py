import shutil

import pytest
from support.dumps import invented_pages
from support.releases import make_release

from zhcorpus.release.series import in_same_series
from zhcorpus.release.store import Releases


@pytest.mark.parametrize(
    "options",
    [{}, {"vocab_size": 600}, {"vocab_size": 700}],
    ids=["never chose a size", "chose the old default", "chose the new default"],
)
def test_a_series_outlasts_a_changed_default(tmp_path, set_default, options):
    set_default("vocab_size", 600)
    november = make_release(tmp_path, "2026-11-01", **options)
    set_default("vocab_size", 700)
    december = make_release(tmp_path, "2026-12-01", **options)
    assert december.manifest.comparison.previous == november.path.name
    assert Releases(december.path.parent).latest() == december


def test_other_settings_start_another_series(tmp_path):
    november = make_release(tmp_path, "2026-11-01", no_train=True)
    december = make_release(tmp_path, "2026-12-01", no_train=True, variant="zh-tw")
    assert december.manifest.comparison is None
    assert Releases(december.path.parent).latest() == november


def test_a_carried_tokenizer_counts_by_its_content_and_not_by_its_name(tmp_path):
    small, large = (make_release(tmp_path, vocab_size=size).path for size in (600, 700))
    link = tmp_path / "mine"
    link.symlink_to(small)
    first = make_release(tmp_path, tokenizer=str(link)).manifest
    assert in_same_series(first, make_release(tmp_path, "2026-12-01", tokenizer=str(small)).manifest)
    link.unlink()
    link.symlink_to(large)
    assert not in_same_series(first, make_release(tmp_path, "2027-01-01", tokenizer=str(link)).manifest)


def test_carrying_a_tokenizer_of_the_series_carries_the_series_on(tmp_path):
    october = make_release(tmp_path, "2026-10-01", vocab_size=600)
    november = make_release(tmp_path, "2026-11-01", invented_pages(23), vocab_size=600)
    mine = str(shutil.copytree(october.path / "tokenizer", tmp_path / "mine"))
    releases = Releases(october.path.parent)
    shrunken = make_release(tmp_path, "2026-12-01", invented_pages(9), tokenizer=mine)
    assert shrunken.shrank and releases.latest() == november
    january = make_release(tmp_path, "2027-01-01", tokenizer=mine)
    assert (january.manifest.comparison.previous, releases.latest()) == (november.path.name, january)


def test_a_strange_tokenizer_leaves_latest_alone_but_the_text_is_still_compared(tmp_path, byte_tokenizer):
    november = make_release(tmp_path, vocab_size=600)
    december = make_release(tmp_path, "2026-12-01", tokenizer=str(byte_tokenizer))
    assert (december.manifest.comparison.previous, Releases(november.path.parent).latest()) == (
        november.path.name,
        november,
    )
