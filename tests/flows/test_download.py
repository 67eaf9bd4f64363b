from pathlib import Path

import pytest
from support.commands import articles, contents, manifest, wait_for
from support.dumps import dump_xml, invented_pages, packed, page, write_dump

from zhcorpus import ZhcorpusError
from zhcorpus.dump import local
from zhcorpus.dump.fetch import download as transfer

DUMP = packed(dump_xml(invented_pages(200)))


@pytest.fixture
def download(api, site, tmp_path, monkeypatch):
    from zhcorpus.flows.download import download
    from zhcorpus.tasks import retries

    monkeypatch.setattr(retries, "BACK_OFF", [0.01] * len(retries.BACK_OFF))
    site.export("2026-12-01", DUMP)
    return lambda: [Path(path) for path in download(mirror=site.url, data_dir=tmp_path)]


@pytest.mark.parametrize(
    "faults",
    [
        ["cut"] * 10,
        ["stall"],
        ["trickle"],
        ["long"],
        ["short"],
        ["html"],
        [503, 429, 500],
        ["cut", "changed"],
        ["cut", 503] * 9,
    ],
    ids=lambda faults: "-".join(map(str, dict.fromkeys(faults))),
)
def test_a_misbehaving_server_costs_only_time(download, site, faults, monkeypatch):
    monkeypatch.setattr(transfer, "STALL_SECONDS", 0.3)
    site.faults, site.listing_faults = list(faults), [503]
    (path,) = download()
    assert path.read_bytes() == DUMP
    assert site.faults == []
    assert sorted(entry.name for entry in path.parent.iterdir()) == ["SHA256SUMS", path.name]


def test_a_transfer_resumes_after_a_restart_and_is_not_repeated(download, site, tmp_path):
    site.faults = ["cut", 403]
    with pytest.raises(ZhcorpusError, match=r"403.*--contact"):
        download()
    assert not list(tmp_path.rglob("*.bz2"))
    (path,) = download()
    download()
    assert [headers["Range"] for headers in site.dump_requests()] == [None, "bytes=3000-", "bytes=3000-"]
    assert local.describe([path], "zhwiki").files[0].verified


def test_a_broken_transfer_is_one_task_with_retries(download, site, last_task_run, task_states):
    site.faults = ["cut"] * 3
    download()
    assert task_states(2) == {("find", "Completed"): 1, ("download", "Completed"): 1}
    assert last_task_run("download")["run_count"] == 4


def test_a_run_clears_what_runs_have_fetched_and_never_the_users_download(download, corpus, site):
    (mine,) = download()
    for month in "2027-01-01", "2027-02-01":
        site.export(month, DUMP)
        corpus(mirror=site.url, no_train=True, data_dir=mine.parents[4])
    assert sorted(folder.name for folder in mine.parents[1].iterdir()) == ["2026-12-01", "2027-02-01"]
    assert mine.read_bytes() == DUMP


def test_a_server_that_ignores_range_starts_over(download, site):
    site.faults, site.ignores_range = ["cut"], True
    assert download()[0].read_bytes() == DUMP


@pytest.mark.parametrize(
    ("faults", "tries", "message"),
    [([404], 1, "lists this file"), ([503] * 20, 8, "503"), (["changed"] * 9, 2, "checksum")],
)
def test_hopeless_failures_end_the_run(download, site, tmp_path, faults, tries, message):
    site.faults = faults
    with pytest.raises(ZhcorpusError, match=message):
        download()
    assert len(site.dump_requests()) == tries
    assert not list(tmp_path.rglob("*.bz2"))


def test_parts_keep_to_the_connection_limit(download, site):
    site.export("2027-01-01", *(DUMP + bytes(n) for n in range(5)))
    site.faults = ["trickle"] * 5
    assert len(download()) == 5
    assert site.most_transfers == 2


def test_a_part_is_extracted_while_an_earlier_one_is_still_on_its_way(corpus, site, tmp_path):
    pages = list(invented_pages(200))
    site.export("2026-12-01", packed(dump_xml(pages[:100])), packed(dump_xml(pages[100:])))
    extracted = []

    def hold_the_first_part(path):
        if "-p1p" in path:
            extracted.extend(wait_for(lambda: list(tmp_path.glob("data/zhwiki/work/*/extract/*/record.json")), 60))

    site.before_sending = hold_the_first_part
    release = corpus(mirror=site.url, no_train=True)
    assert len(extracted) == 1
    parts = sorted(tmp_path.glob("data/zhwiki/work/downloads/*/*.bz2"))
    from_disk = corpus(dump=parts, no_train=True, data_dir=tmp_path / "local")
    the_card = {"corpus/README.md": "names the dump's source"}
    assert contents(release) | the_card == contents(from_disk) | the_card


def test_a_trial_fetches_only_the_start(download, corpus, site):
    large = packed(dump_xml(invented_pages(1500, sentences=90)))
    site.export("2027-01-01", large, DUMP)
    site.faults = ["cut"]
    release = corpus(mirror=site.url, max_articles=30, no_train=True)
    assert [row["id"] for row in articles(release)] == list(range(1, 31))
    assert site.sent < len(large) / 3
    assert (manifest(release)["trial"], manifest(release)["source"]["verified"]) == (True, False)


def test_a_trial_has_all_templates_of_a_local_dump_and_does_not_guess_at_the_rest_of_the_sites(corpus, site, tmp_path):
    first = page(1, "甲", "甲是鎮。它屬於{{縣名}}。它{{#ifexist:乙|有|沒有}}鄰鎮。")
    pages = [first, page(2, "乙", "乙也是鎮。"), page(3, "Template:縣名", "嵐縣", 10)]
    site.export("2026-12-01", packed(dump_xml(pages)))
    local_dump = write_dump(tmp_path / "a.bz2", dump_xml(pages))
    trials = [
        corpus(**source, max_articles=1, no_train=True) for source in ({"dump": local_dump}, {"mirror": site.url})
    ]
    assert [[row["text"] for row in articles(trial)] for trial in trials] == [
        ["甲是镇。它属于岚县。它有邻镇。"],
        ["甲是镇。"],
    ]
