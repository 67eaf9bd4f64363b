import errno
import shutil
from pathlib import Path

import pytest
from support.releases import make_release

from zhcorpus.release.report.summary import summary_of
from zhcorpus.release.store import Releases, find_release


def month(folder, number, **options):
    with Releases(folder / "data/zhwiki").locked(print):
        return make_release(folder, f"2026-{number:02}-01", no_train=True, **options)


def links(folder):
    return {link.name: link.readlink().name[:7] for link in folder.glob("data/zhwiki/latest*")}


def test_each_variant_and_format_has_its_own_link_and_pruning_spares_them(tmp_path):
    for number in (5, 6):
        month(tmp_path, number)
        month(tmp_path, number, variant="zh-tw", format="markdown")
    taiwanese = month(tmp_path, 7, variant="zh-tw")
    june = dict.fromkeys(["latest-zh-cn", "latest-zh-tw-markdown"], "2026-06")
    assert links(tmp_path) == june | {"latest": "2026-07", "latest-zh-tw": "2026-07"}
    assert [release.date for release in Releases(taiwanese.path.parent).prunable(0)] == ["2026-05-01"] * 2


def test_a_folder_from_before_those_links_gets_the_one_of_its_latest(tmp_path):
    (month(tmp_path, 6).path.parent / "latest-zh-cn").unlink()
    month(tmp_path, 7, variant="zh-tw")
    assert links(tmp_path) == {"latest": "2026-07", "latest-zh-cn": "2026-06", "latest-zh-tw": "2026-07"}


@pytest.mark.parametrize("change", ["nothing", "release deleted", "file added"])
def test_a_link_that_was_copied_as_a_folder_becomes_a_link_again_and_nothing_is_lost(tmp_path, change):
    name = month(tmp_path, 5).path.name
    copy = shutil.copytree(tmp_path / "data", tmp_path / "copy/data")
    assert find_release("latest", copy).path == copy / "zhwiki" / name
    if change == "release deleted":
        shutil.rmtree(copy / "zhwiki" / name)
    if change == "file added":
        (copy / "zhwiki/latest/notes.txt").write_text("mine")
    assert month(copy.parent, 6).manifest.comparison.previous == name
    assert links(copy.parent) == {"latest": "2026-06", "latest-zh-cn": "2026-06"}
    assert len(list(copy.rglob("manifest.json"))) == 2 + (change == "file added")
    assert len(list(copy.rglob("notes.txt"))) == (change == "file added")


def test_a_disk_with_no_symbolic_links_gets_text_files(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "symlink_to", refuse)
    month(tmp_path, 5)
    june = month(tmp_path, 6)
    assert (june.path.parent / "latest").read_text() == f"{june.path.name}\n"
    assert find_release("latest", tmp_path / "data") == june
    assert "no symbolic links" in summary_of(june).warnings[0]
