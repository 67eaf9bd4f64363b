"""Twelve months of `zhcorpus serve` with nobody watching, from the dump site to the bucket."""

import shutil

import datasets
import pytest
from support.buckets import KEY, SECRET
from support.commands import manifest, wait_for
from support.dumps import dump_xml, invented_pages, packed
from support.releases import as_pushed
from support.served import serving

from zhcorpus.release.store import Releases

SHRUNKEN = 6


def articles_in(month):
    return 15 if month == SHRUNKEN else 30 + month


def dump_of(month):
    return packed(dump_xml(invented_pages(articles_in(month))))


@pytest.mark.slow
def test_a_year_of_mishaps_ends_with_the_right_releases_here_and_in_the_bucket(site, bucket, tmp_path):
    data = tmp_path / "data"
    wiki = Releases(data / "zhwiki")

    def appear(month, **layout):
        site.legacy(f"2020-{month:02}-01", dump_of(month), **layout)

    def fire(month):
        return server.fire_schedule(f"2020-{month:02}")

    def outcome(run):
        """How the run ended, and the month that `latest` then stands for."""
        state = server.ended(run)["state_name"]
        assert bucket.files()["zhwiki/latest"].decode().strip() == wiki.latest().path.name
        return state, int(wiki.latest().date[5:7])

    with serving(data, site.url, "--vocab-size", 700, "--push", bucket.address) as server:
        appear(1)
        assert outcome(fire(1)) == ("Completed", 1)

        appear(2, status="in-progress")
        early = fire(2)
        assert outcome(early) == ("NotReady", 1)
        appear(2)
        assert outcome(server.next_day(early)) == ("Completed", 2)

        appear(3)
        site.is_down = True
        cut_off = fire(3)
        assert outcome(cut_off) == ("NotReady", 2)
        site.is_down = False
        assert outcome(server.next_day(cut_off)) == ("Completed", 3)

        appear(4, multistream=False)
        assert outcome(fire(4)) == ("Completed", 4)
        site.export("2020-05-01", dump_of(5))
        assert outcome(fire(5)) == ("Completed", 5)
        appear(5)
        assert outcome(server.start(date="2020-05-01")) == ("Completed", 5)

        appear(SHRUNKEN)
        assert outcome(fire(SHRUNKEN)) == ("Failed", 5)

        appear(7)
        killed = fire(7)
        wait_for(lambda: any(wiki.folder.glob("work/2020-07-01-*/extract/*")))
        server.kill()

    with serving(data, site.url) as server:
        assert outcome(killed) == ("Completed", 7)
        appear(8)
        assert outcome(fire(8)) == ("Completed", 8)

    august = wiki.latest()
    with serving(
        data, site.url, "--tokenizer", shutil.copytree(august.path / "tokenizer", tmp_path / "mine")
    ) as server:
        for month in range(9, 13):
            appear(month)
            assert outcome(fire(month)) == ("Completed", month)
        recorded = str(server.runs()) + "".join(server.log(run) for run in server.runs())

    year = wiki.all()
    assert [release.date for release in year] == [f"2020-{month:02}-01" for month in range(1, 13)]
    assert [manifest(release.path)["source"]["layout"] for release in year].count("export") == 1
    assert {release.manifest.tokenizer.checksum for release in year[7:]} == {august.manifest.tokenizer.checksum}
    accepted = [release for release in year if not release.shrank]
    assert [release.manifest.comparison.previous for release in accepted[1:]] == [r.path.name for r in accepted[:-1]]

    expected = dict.fromkeys(["zhwiki/latest", "zhwiki/latest-zh-cn"], f"{year[-1].path.name}\n".encode())
    for release in accepted:
        expected |= as_pushed(release)
    assert len(accepted) == 11 and bucket.files() == expected
    assert KEY not in recorded and SECRET not in recorded + str(expected)

    for month, folder in [*enumerate((release.path for release in year), 1), (12, wiki.folder / "latest")]:
        loaded = datasets.load_dataset(str(folder / "corpus"), split="all", cache_dir=tmp_path / "cache")
        assert sorted(loaded["id"]) == list(range(1, articles_in(month) + 1))
