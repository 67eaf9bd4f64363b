import pytest
from support.commands import contents, run
from support.dumps import dump_xml, invented_pages, packed
from support.site import DumpSite


@pytest.fixture(scope="session")
def parts():
    """A dump of six parts, and so of six shards."""
    return [packed(dump_xml(invented_pages(600, 1 + 600 * part, sentences=30))) for part in range(6)]


@pytest.fixture(scope="session")
def undisturbed(parts, tmp_path_factory):
    data = tmp_path_factory.mktemp("undisturbed")
    with DumpSite() as site:
        site.export("2026-12-01", *parts)
        run("run", "--mirror", site.url, "--data-dir", data, "--workers", "1")
    return {name: sha256 for name, sha256 in contents(data / "zhwiki/latest").items() if name != "corpus/README.md"}
