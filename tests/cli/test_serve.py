"""What `serve` refuses. tests/runtime/server/test_serve.py starts it."""

import socket

from support.commands import call

from zhcorpus.runtime.server.home import Home


def test_a_port_that_is_taken_is_named(site, tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        status, said = call(capsys, "serve", "--data-dir", tmp_path, "--port", port, "--mirror", site.url)
    assert status == 1 and f"Port {port} cannot be used" in said


def test_a_data_directory_is_served_only_once(site, tmp_path, capsys):
    with Home(tmp_path).claim(print):
        Home(tmp_path).address_file.write_text(f"{site.url}/api")
        status, said = call(capsys, "serve", "--data-dir", tmp_path, "--mirror", site.url)
    assert status == 1 and f"is being served already, at {site.url}." in said


def test_a_host_name_is_not_an_address(site, tmp_path, capsys):
    status, said = call(capsys, "serve", "--data-dir", tmp_path, "--mirror", site.url, "--host-name", "http://a.b")
    assert status == 1 and "give only the name" in said
