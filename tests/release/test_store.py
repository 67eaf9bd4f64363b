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


@pytest.mark.parametrize("options", [{"format": "markdown"}, {"variant": "zh-tw"}, {"min_chars": 3}])
def test_latest_is_the_last_release_made_whatever_its_settings(month, releases, options):
    plain, other = month(6), month(6, **options)
    assert releases.latest() == releases.latest(other.own_link) == other
    assert releases.latest("latest-zh-cn") == (other if "min_chars" in options else plain)


def test_an_older_dump_takes_only_a_link_that_has_no_newer_one(month, releases):
    june, may = month(6), month(5, variant="zh-tw")
    assert (releases.latest(), releases.latest("latest-zh-tw")) == (june, may)


def test_a_run_that_finds_its_release_undoes_neither_a_later_run_nor_a_promotion(month, releases):
    may, june, filtered = month(5), month(6), month(6, min_chars=3)
    assert month(6) == june and releases.links_to(filtered) == ["latest", "latest-zh-cn"]
    releases.promote(may)
    assert month(6, min_chars=3) == filtered and releases.links_to(may) == ["latest", "latest-zh-cn"]
    (releases.folder / "latest").unlink()
    assert month(6) == june and releases.links_to(june) == ["latest"]


@pytest.fixture
def killed(tmp_path, month, monkeypatch):
    """The releases of May, and of June, whose run was killed between the rename and the links."""
    may = month(5)
    with monkeypatch.context() as patch:
        patch.setattr("support.releases.finish_publishing", lambda *_: None)
        june = month(6)
    assert Releases(may.path.parent).latest() == may
    return may, june


def test_the_next_run_moves_the_links_for_a_killed_one_whatever_it_makes_itself(killed, month, releases):
    with releases.locked(print):
        taiwanese = month(6, variant="zh-tw")
    assert (releases.latest("latest-zh-cn"), releases.latest()) == (killed[1], taiwanese)


def test_a_promotion_after_a_kill_outlasts_the_run_that_is_started_again(killed, month, releases):
    may, june = killed
    with releases.locked(print):
        releases.promote(may)
    with releases.locked(print):
        assert month(6) == june
    assert releases.links_to(may) == ["latest", "latest-zh-cn"]


def test_a_kill_before_the_rename_moves_no_link(month, releases):
    may = month(5)
    releases.expect(Release(releases.folder / "2026-06-01-0a1b2c"))
    with releases.locked(print):
        assert releases.links_to(may) == ["latest", "latest-zh-cn"]


def test_a_trial_gives_way_to_a_whole_release_but_never_replaces_one(month, releases):
    trial = month(8, max_articles=5)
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


def test_a_promoted_release_stays_accepted_when_other_settings_take_its_links(month, releases):
    _, june = month(5), month(6, articles=16)
    releases.promote(june)
    month(6, articles=16, min_chars=3)
    assert releases.is_accepted(june) and not releases.links_to(june)
    assert month(7, articles=16) == releases.latest()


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


@pytest.mark.parametrize(
    "others", [{"max_articles": 5}, {"variant": "zh-tw"}, {"format": "markdown"}, {"articles": 9}], ids=str
)
def test_trials_other_kinds_and_shrunken_releases_never_push_out_a_real_one(month, releases, others):
    april, _, _ = month(4), month(5), month(6)
    july, _, _ = (month(number, **others) for number in (7, 8, 9))
    assert releases.prunable(2) == [april, july]


def test_real_releases_push_out_an_older_trial_and_an_unreadable_release_stays(month, releases):
    unreadable, trial, _ = month(4), month(5, max_articles=5), month(6)
    (unreadable.path / "manifest.json").write_text("{")
    assert releases.prunable(1) == [trial]


def test_the_releases_of_one_date_keep_their_order_when_their_times_change(month, releases):
    made = [month(5, min_chars=length) for length in (1, 2, 3)]
    for age, release in enumerate(made):
        os.utime(release.path, (1000 - age, 1000 - age))
    assert releases.all() == made


def test_pruning_spares_a_release_whose_run_was_killed_before_it_moved_the_links(killed, releases):
    assert releases.prunable(0) == []


def test_taking_the_lock_removes_what_a_killed_run_left(month, releases):
    release = month(5)
    leftovers = [releases.folder / ".a.tmp", releases.folder / "work/2026-05-01-aa/convert/.b.tmp"]
    for leftover in leftovers:
        leftover.mkdir(parents=True)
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
