from support.commands import call
from support.dumps import dump_xml, invented_pages, packed


def test_download_fetches_the_dump_and_gives_the_command_that_reads_it(api, site, tmp_path, capsys):
    dump = packed(dump_xml(invented_pages(5)))
    site.export("2026-12-01", dump)
    status, said = call(capsys, "download", "--mirror", site.url, "--data-dir", tmp_path)
    (path,) = tmp_path.rglob("*.bz2")
    assert (status, path.read_bytes()) == (0, dump)
    assert f"zhcorpus run --dump {path}" in said
