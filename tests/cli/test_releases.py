import shutil
import subprocess

import pytest
from support.commands import ZHCORPUS, call
from support.dumps import invented_pages
from support.releases import make_release

from zhcorpus.release.store import Release, Releases


@pytest.fixture
def months(tmp_path):
    """The folders of three releases. The second is `latest`, and the third was kept aside."""
    sizes = {"2026-10-01": 20, "2026-11-01": 21, "2026-12-01": 9}
    return [make_release(tmp_path, date, invented_pages(size), no_train=True).path for date, size in sizes.items()]


@pytest.fixture
def releases(tmp_path, capsys):
    return lambda *words: call(capsys, "releases", *words, "--data-dir", tmp_path / "data")


def test_list_shows_the_state_of_each(months, releases):
    (months[0] / "manifest.json").write_text("{")
    status, listed = releases("list")
    _, october, november, december = listed.splitlines()
    assert status == 0 and november.split()[:2] == [f"zhwiki/{months[1].name}", "21"]
    assert november.split()[4:6] == ["zh-cn", "text"]
    assert october.endswith("damaged") and november.endswith("latest") and december.endswith("kept aside")


def test_list_says_when_there_are_none(releases):
    assert "There are no releases" in releases("list")[1]


def test_verify_names_the_damaged_file(months, releases):
    assert releases("verify") == (0, "".join(f"{path}: intact\n" for path in months))
    (months[1] / "report.html").unlink()
    status, said = releases("verify")
    assert status == 1 and f"{months[1]}: damaged: report.html" in said and "1 of 3 releases" in said


def test_promote_moves_latest_but_not_to_a_damaged_release(months, releases):
    assert releases("promote", months[2].name)[0] == 0
    (months[0] / "report.html").unlink()
    assert releases("promote", months[0].name)[0] == 1
    assert (months[0].parent / "latest").resolve() == months[2]


def test_prune_deletes_only_what_its_dry_run_named(months, releases):
    assert releases("prune", "--keep", 1, "--dry-run") == (0, f"Would delete {months[0]}\n")
    assert releases("prune", "--keep", 1) == (0, f"Deleted {months[0]}\n")
    assert [path.exists() for path in months] == [False, True, True]


def test_a_dry_run_changes_nothing_on_the_disk(months, releases, tmp_path):
    wiki = months[0].parent
    (wiki / "latest").unlink()
    shutil.copytree(months[1], wiki / "latest")
    (wiki / ".left-by-a-killed-run.tmp").touch()
    Releases(wiki).expect(Release(months[2]))

    def disk():
        return {path: path.lstat().st_mtime_ns for path in tmp_path.rglob("*")}

    before = disk()
    assert releases("prune", "--keep", 0, "--dry-run") == (0, f"Would delete {months[0]}\n")
    assert disk() == before and not (wiki / ".lock").exists()


def test_prune_spares_the_release_of_a_run_that_it_has_waited_for(months, tmp_path):
    wiki = Releases(months[0].parent)
    with wiki.locked(print):
        command = [*ZHCORPUS, "releases", "prune", "--keep", "0", "--data-dir", tmp_path / "data"]
        pruning = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert pruning.stderr.readline().startswith("Waiting")
        september = make_release(tmp_path, "2026-09-01", no_train=True)
    assert pruning.wait(60) == 0
    assert [release.path for release in wiki.all()] == [september.path, months[1]]


@pytest.mark.parametrize("address", ["s3://key:hunter2@bucket/a", "hf://me/hunter2", "/hunter2", "s3://a/../hunter2"])
def test_a_wrong_address_to_push_to_is_refused_and_not_repeated(months, releases, address):
    status, said = releases("push", months[1].name, address)
    assert status == 1 and "The address to push to must" in said and "hunter2" not in said
