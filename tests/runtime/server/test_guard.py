import re
from pathlib import Path

import pytest
from uvicorn.importer import import_from_string

from zhcorpus.runtime.server.guard import is_allowed, prefect_server


@pytest.mark.parametrize(
    ("method", "path", "headers", "allowed"),
    [
        ("POST", "/api/flows", {}, True),
        ("POST", "/api/flows", {"origin": "http://127.0.0.1:4200", "sec-fetch-site": "same-origin"}, True),
        ("GET", "/v2/runs", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, True),
        ("POST", "/api/flows", {"origin": "https://site.example"}, False),
        ("POST", "/api/flows", {"origin": "http://127.0.0.1:8000"}, False),
        ("POST", "/api/flows", {"origin": "null"}, False),
        ("GET", "/api/health", {"host": "site.example:4200"}, False),
        ("GET", "/api/health", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"}, False),
        ("GET", "/v2/runs", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "iframe"}, False),
    ],
)
def test_only_programs_and_our_own_pages_get_through(method, path, headers, allowed):
    assert is_allowed(method, path, {"host": "127.0.0.1:4200"} | headers) == allowed


@pytest.mark.parametrize("sign", [{"origin": "https://corpus.example"}, {"x-forwarded-for": "192.0.2.1"}])
def test_a_request_through_a_proxy_gets_in_only_if_the_server_has_a_password(sign):
    headers, names = {"host": "corpus.example"} | sign, ("corpus.example",)
    assert is_allowed("POST", "/api/flows", headers, names, has_password=True)
    assert not is_allowed("POST", "/api/flows", headers, names)
    assert not is_allowed("POST", "/api/flows", headers | {"origin": "https://site.example"}, names, has_password=True)


def test_the_path_that_compose_files_give_to_uvicorn_leads_to_the_guarded_server():
    """Users have copied docker/compose.yaml, so this path must stay."""
    compose = (Path(__file__).parents[3] / "docker/compose.yaml").read_text("utf-8")
    assert re.findall(r'--factory, "(.*?)"', compose) == ["zhcorpus.runtime.guard:prefect_server"]
    assert import_from_string("zhcorpus.runtime.guard:prefect_server") is prefect_server
