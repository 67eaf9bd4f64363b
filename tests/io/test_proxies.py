import os

import httpx
import pytest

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
    assert os.environ["no_proxy"] == "*" or "127.0.0.1" in os.environ["no_proxy"].split(",")
    assert proxies.any_is_set()


def test_a_proxy_that_httpx_cannot_use_still_serves_our_downloads():
    os.environ.update(all_proxy="socks4://127.0.0.1:9", no_proxy="near.example")
    proxies.tidy_environment()
    assert proxies.proxies_for("https://far.example/") == {"all": "socks4://127.0.0.1:9"}
    assert proxies.proxies_for("https://near.example/") == {"no_proxy": "near.example"}
