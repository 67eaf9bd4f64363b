import os
import shutil

import pytest
from support.dumps import invented_pages
from support.releases import make_release

from zhcorpus import ZhcorpusError
from zhcorpus.release.store import Release, Releases, find_release


@pytest.fixture
def month(tmp_path):
    def make(number, articles=20, **options):
        return make_release(tmp_path, f"2026-{number:02}-01", invented_pages(articles), no_train=True, **options)

    return make


@pytest.fixture
def releases(tmp_path):
    return Releases(tmp_path / "data" / "zhwiki")


def test_latest_moves_forward_and_never_back(month, releases):
    june, july, may = month(6), month(7), month(5)
    assert (releases.all(), releases.latest()) == ([may, june, july], july)
    assert may.manifest.comparison is None


def test_a_trial_gives_way_to_a_whole_release_but_never_replaces_one(month, releases):
    trial = month(5, max_articles=5)
    assert releases.latest() == trial
    whole = month(6)
    month(7, max_articles=5)
    assert releases.latest() == whole


def test_a_release_that_shrank_is_kept_aside_until_it_is_promoted(month, releases):
    may, june = month(5), month(6, articles=16)
    assert june.shrank.startswith("articles fell by 20%, from 20 to 16")
    assert releases.latest() == may
    assert month(7, articles=16).manifest.comparison.previous == may.path.name
    releases.promote(june)
    august = month(8, articles=16)
    assert (august.manifest.comparison.previous, releases.latest()) == (june.path.name, august)


def test_missing_changed_and_extra_files_are_damage(month):
    release = month(5)
    assert release.damage() == []
    (release.path / "corpus/README.md").unlink()
    (release.path / "report.html").write_text("changed")
    (release.path / "corpus/train-9.parquet").touch()
    assert release.damage() == ["corpus/README.md", "report.html", "corpus/train-9.parquet"]


def test_a_release_with_no_manifest_is_reported_and_passed_over(month):
    may, june = month(5), month(6)
    (june.path / "manifest.json").unlink()
    with pytest.raises(ZhcorpusError, match=r"damaged \(manifest.json\)"):
        Release(june.path).check()
    assert month(7).manifest.comparison.previous == may.path.name


def test_identical_shards_are_one_file_and_outlast_each_other(month, releases):
    may, june = month(5), month(6)
    assert may.shards()[0].samefile(june.shards()[0])
    releases.delete(may)
    assert (releases.all(), june.damage()) == ([june], [])


def test_pruning_spares_latest_and_the_newest(month, releases):
    may, june, july = month(5), month(6), month(7)
    releases.promote(may)
    assert [releases.prunable(keep) for keep in (0, 1, 9)] == [[june, july], [june], []]


def test_the_releases_of_one_date_keep_their_order_when_their_times_change(month, releases):
    made = [month(5, min_chars=length) for length in (1, 2, 3)]
    for age, release in enumerate(made):
        os.utime(release.path, (1000 - age, 1000 - age))
    assert releases.all() == made


def test_pruning_spares_a_release_whose_run_was_killed_before_it_moved_the_links(month, releases):
    may, _ = month(5), month(6)
    releases.expect(may)
    assert releases.prunable(0) == []


def test_taking_the_lock_removes_what_a_killed_run_left(month, releases):
    release = month(5)
    leftovers = [releases.folder / ".a.tmp", next(releases.folder.glob("work/*/convert")) / ".b.tmp"]
    for leftover in leftovers:
        leftover.mkdir()
    with releases.locked(print):
        assert not any(leftover.exists() for leftover in leftovers)
    assert release.damage() == []


def test_a_release_is_found_by_its_name_unless_two_wikis_have_it(month, releases):
    release, data = month(5), releases.folder.parent
    assert find_release(release.path.name, data) == find_release("latest", data) == release
    shutil.copytree(release.path, data / "other" / release.path.name)
    with pytest.raises(ZhcorpusError, match="add --wiki"):
        find_release(release.path.name, data)
    assert find_release(release.path.name, data, "zhwiki") == release
