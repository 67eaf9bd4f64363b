import pytest

from zhcorpus.runtime.guard import is_allowed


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
