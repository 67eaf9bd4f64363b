import pytest
import requests
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from zhcorpus.runtime.server.guard import is_allowed

PATHS = (
    "events/in",
    "events/out",
    "logs/out",
    "task_runs/subscriptions/scheduled",
    "work_pools/a/workers/connect",
)


@pytest.mark.parametrize(
    ("path", "headers", "allowed"),
    [
        ("/api/flows", {}, True),
        ("/api/flows", {"origin": "http://127.0.0.1:4200", "sec-fetch-site": "same-origin"}, True),
        ("/api/flows", {"host": "corpus.example", "origin": "https://corpus.example"}, True),
        ("/v2/runs", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, True),
        ("/api/flows", {"origin": "https://site.example"}, False),
        ("/api/flows", {"origin": "http://127.0.0.1:8000"}, False),
        ("/api/flows", {"origin": "null"}, False),
        ("/api/health", {"host": "site.example:4200"}, False),
        ("/api/health", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"}, False),
        ("/v2/runs", {"sec-fetch-site": "same-site", "sec-fetch-dest": "iframe"}, False),
    ],
)
def test_only_programs_and_our_own_pages_get_through(path, headers, allowed):
    assert is_allowed(path, {"host": "127.0.0.1:4200"} | headers, ["corpus.example"]) == allowed


def test_the_private_server_of_a_run_answers_only_its_owner(api, api_session):
    flows, report = f"{api}/flows/filter", f"{api.removesuffix('/api')}/reports/zhwiki/2026-12-01-abcdef"
    assert (api_session.post(flows).status_code, api_session.get(report).status_code) == (200, 404)
    for login in (None, ("zhcorpus", "wrong")):
        assert requests.post(flows, auth=login).status_code == 401
        assert requests.get(report, auth=login).status_code == 401
    assert api_session.post(flows, headers={"Origin": "https://site.example"}).status_code == 403


@pytest.mark.parametrize("path", PATHS)
def test_a_websocket_needs_the_password(api, path):
    """A browser cannot send it in a header, so Prefect's protocol has it in the first message."""
    address = f"{api.replace('http', 'ws')}/{path}"
    with pytest.raises(InvalidStatus, match="403"):
        connect(address)
    with connect(address, subprotocols=["prefect"]) as socket, pytest.raises(ConnectionClosed, match="1008"):
        socket.send('{"type": "auth", "token": "zhcorpus:wrong"}')
        socket.recv()


def test_another_sites_page_gets_no_websocket(api):
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"{api.replace('http', 'ws')}/events/out", subprotocols=["prefect"], origin="https://site.example")
