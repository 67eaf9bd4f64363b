"""A password in `--mirror` reaches the mirror, and nothing else."""

import traceback

import pytest
from support.commands import call, manifest, run
from support.dumps import dump_xml, invented_pages, packed

from zhcorpus import ZhcorpusError
from zhcorpus.dump.fetch.download import Download
from zhcorpus.dump.fetch.http import Http
from zhcorpus.dump.fetch.site import Site
from zhcorpus.settings import Settings

SECRET = "hunter2"


def with_login(url, password=SECRET):
    return url.replace("://", f"://me:{password}@")


def fetch(mirror, folder):
    settings = Settings(mirror=mirror)
    http = Http(login=settings.mirror_login)
    download = Download(Site(settings.mirror, "zhwiki", http).find("latest").files[0], folder, http)
    assert SECRET not in f"{settings} {settings!r} {settings.model_dump_json()} {download}"
    list(download.fetch())
    download.finish()
    return download.path.read_bytes()


@pytest.mark.parametrize(("typed", "meant"), [("", ""), ("@:", "@:"), ("%2F%23", "/#"), ("密码", "密码")])
def test_the_mirror_gets_its_password(site, tmp_path, typed, meant):
    site.legacy("2026-12-01", b"BZh")
    site.login = f"me:{SECRET}{meant}"
    assert fetch(with_login(site.url, SECRET + typed) + "/", tmp_path) == b"BZh"


def test_the_password_may_be_in_netrc(site, tmp_path, monkeypatch):
    site.legacy("2026-12-01", b"BZh")
    site.login = f"me:{SECRET}"
    (tmp_path / "netrc").write_text(f"machine 127.0.0.1 login me password {SECRET}\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    assert fetch(site.url, tmp_path) == b"BZh"


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"login": "me:another"}, "401.*netrc"),
        ({"is_down": True}, "connection"),
        ({"files": {}}, "no complete dump"),
        ({"listing_faults": [503]}, "503"),
        ({"faults": [403]}, "403"),
        ({"faults": [404]}, "lists this file"),
        ({"faults": ["html"]}, "web page"),
        ({"faults": ["changed"]}, "checksum"),
    ],
)
def test_no_failure_shows_the_password_nor_does_its_cause(site, tmp_path, state, message):
    site.legacy("2026-12-01", b"BZh91AY")
    vars(site).update(state)
    with pytest.raises(ZhcorpusError, match=message) as caught:
        fetch(with_login(site.url), tmp_path)
    assert SECRET not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "mirrors",
    [
        [f"me:{SECRET}@127.0.0.1"],
        [f"ftp://me:{SECRET}@127.0.0.1"],
        [f"http://me:{SECRET}"],
        [f"http://me:{SECRET}/a@127.0.0.1"],
        [f"http://me:1#{SECRET}@127.0.0.1"],
        [f"http://me:{SECRET}@"],
        [f"http://me:{SECRET}@127.0.0.1", f"me:{SECRET}@127.0.0.1"],
    ],
)
def test_a_refused_address_is_not_repeated(capsys, tmp_path, mirrors):
    options = [f"--mirror={mirror}" for mirror in mirrors]
    status, printed = call(capsys, "run", "--sample", "--data-dir", tmp_path, *options)
    assert status == 1 and "--mirror" in printed and SECRET not in printed


def test_a_flow_gets_the_password_from_its_environment_and_only_for_that_mirror(monkeypatch):
    given = Settings(mirror=with_login("http://127.0.0.1:1"))
    for name, value in given.login_environment.items():
        monkeypatch.setenv(name, value)
    assert Settings(**given.model_dump()).for_wiki("zhwiki").mirror_login == (b"me", SECRET.encode())
    assert Settings(mirror="http://127.0.0.1:2").mirror_login is None
    assert Settings().mirror_login is None


@pytest.mark.slow
def test_a_run_leaves_the_password_in_no_output_and_no_file_not_even_prefects_database(site, tmp_path):
    site.legacy("2026-12-01", packed(dump_xml(invented_pages(5))))
    site.login, site.faults = f"me:{SECRET}", [503]
    done = run("run", "--mirror", with_login(site.url), "--no-train", cwd=tmp_path)
    assert manifest(tmp_path / "data/zhwiki/latest")["source"]["site"] == site.url
    assert "503" in done.stdout + done.stderr and SECRET not in done.stdout + done.stderr
    stored = [path.read_bytes() for path in tmp_path.glob("data/.prefect/**/*") if path.is_file()]
    assert any(f"{site.url}".encode() in content for content in stored)
    assert [path for path in tmp_path.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()] == []
