import os

import httpx
import pytest
from requests.utils import get_environ_proxies

from zhcorpus.io import proxies


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setattr(os, "environ", {})


@pytest.mark.parametrize(
    "proxy", ["socks://127.0.0.1:9", "SOCKS4://127.0.0.1:9", "socks5://127.0.0.1:9", "127.0.0.1:9"]
)
@pytest.mark.parametrize("bypass", ["localhost,[::1]", "[::1]:80, fe80::/10", "10.0.0.0/8;<local> .a.example", "*", ""])
def test_httpx_starts_with_any_form_of_the_variables(proxy, bypass):
    os.environ.update(ALL_PROXY=proxy, https_proxy=proxy, no_proxy=bypass)
    proxies.tidy_environment()
    httpx.Client().close()
    for host in ("127.0.0.1", "127.0.0.2", "localhost", "[::1]"):
        assert get_environ_proxies(f"http://{host}:4200/") == {}


@pytest.mark.parametrize("host", ["near.example", "10.1.2.3", "[fd00::1]"])
def test_the_proxy_serves_all_hosts_but_those_listed(host):
    os.environ.update(ALL_PROXY="socks://127.0.0.1:9", NO_PROXY="near.example, 10.0.0.0/8;[fd00::1],fe80::/10")
    proxies.tidy_environment()
    assert get_environ_proxies("https://far.example/")["all"] == "socks5h://127.0.0.1:9"
    assert get_environ_proxies(f"https://{host}/") == {}
