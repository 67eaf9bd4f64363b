"""A stand-in for Aliyun OSS. It is its own proxy, so that the name of its host is never looked up."""

import hashlib
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlsplit

import pytest
from support.commands import call
from support.releases import as_pushed, make_release
from support.site import LoopbackServer

pytest.importorskip("boto3")
HOST = "oss.invalid"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # boto3 waits for `100 Continue`.
    site = None

    def log_message(self, *_):
        pass

    def answer(self, status, body=b""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.md5(body).hexdigest().upper()}"')
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def serve(self):
        url, files = urlsplit(self.path), self.site.files
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        in_host = url.hostname == f"wiki.{HOST}"
        key = url.path.removeprefix("/" if in_host else "/wiki/")
        self.site.requests.append((self.command, key))
        if in_host != self.site.wants_bucket_in_host:
            self.answer(403, b"<Error><Code>SecondLevelDomainForbidden</Code></Error>")
        elif url.query:
            self.answer(200, b"<ListBucketResult/>")
        elif self.command == "PUT":
            files[key] = body
            self.answer(200)
        elif key not in files:
            self.answer(404, b"<Error><Code>NoSuchKey</Code></Error>")
        elif self.command == "DELETE":
            del files[key]
            self.answer(204)
        else:
            self.answer(200, files[key])

    do_GET = do_HEAD = do_PUT = do_DELETE = serve


@pytest.fixture
def service(monkeypatch):
    with LoopbackServer(Handler) as server:
        server.files, server.requests = {}, []
        variables = {"AWS_ENDPOINT_URL": f"http://{HOST}", "AWS_ACCESS_KEY_ID": "key", "AWS_SECRET_ACCESS_KEY": "s"}
        for name, value in (variables | {"http_proxy": server.url, "no_proxy": "", "NO_PROXY": ""}).items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.mark.parametrize("wants_bucket_in_host", [True, False], ids=["OSS", "a server of one's own"])
def test_a_push_needs_only_the_endpoint_and_reads_no_file_back(service, tmp_path, capsys, wants_bucket_in_host):
    service.wants_bucket_in_host = wants_bucket_in_host
    release = make_release(tmp_path, no_train=True)
    status, said = call(capsys, "releases", "push", release.path, "s3://wiki")
    assert status == 0, said
    links = dict.fromkeys(["zhwiki/latest", "zhwiki/latest-zh-cn"], f"{release.path.name}\n".encode())
    assert service.files == as_pushed(release) | links
    assert not [key for method, key in service.requests if method == "GET" and "/corpus/" in key]
