"""Proxy variables, which curl, requests and httpx each read in their own way.

Prefect and the hub's library use httpx. It refuses to start at all if a variable has a form that it does not know.
"""

import ipaddress
import os
import re
from urllib.parse import urlsplit

_SCHEMES = ("http", "https", "all")
_LOOPBACK = ["127.0.0.1", "localhost"]
_KNOWN_TO_HTTPX = re.compile("(?:https?|socks5h?)://|(?!.*://)", re.I)
_SET_ASIDE = "ZHCORPUS_PROXY_FOR_"  # and a scheme. It holds a proxy that only our own downloads can use.


def any_is_set() -> bool:
    names = [name for scheme in _SCHEMES for name in (f"{scheme}_proxy", f"{scheme.upper()}_PROXY")]
    return any(name in names or name.startswith(_SET_ASIDE) for name in os.environ)


def tidy_environment() -> None:
    """Give the variables a form that every library reads, and keep loopback traffic away from the proxies."""
    for scheme in _SCHEMES:
        for name in (f"{scheme.upper()}_PROXY", f"{scheme}_proxy"):
            # GNOME writes socks:// for a SOCKS 5 proxy.
            address = re.sub("(?i)^socks://", "socks5h://", os.environ.pop(name, ""))
            if address:
                os.environ[name if _KNOWN_TO_HTTPX.match(address) else _SET_ASIDE + scheme.upper()] = address
    given = re.split(r"[\s,;]+", os.environ.get("no_proxy") or os.environ.get("NO_PROXY", ""))
    hosts = [host for host in map(_plain_host, given) if host]
    bypass = "*" if "*" in given else ",".join(dict.fromkeys(hosts + _LOOPBACK))
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = bypass


def _plain_host(entry: str) -> str | None:
    """An entry of no_proxy as httpx takes it: `[::1]` is `::1`. It has no form for a range of IPv6 addresses."""
    in_brackets = re.fullmatch(r"\[([0-9a-fA-F:.]+)\](?::\d+)?", entry)
    host = in_brackets[1] if in_brackets else entry
    if _address(host) or re.fullmatch(r"(?a)(?:\w+://)?[\w.*-]+(?::\d+|/\d+)?", host):
        return host
    return None


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def proxies_for(url: str) -> dict[str, str]:
    """What to tell requests, besides what it finds in the environment."""
    from requests.utils import should_bypass_proxies  # Every command imports this module, and few need requests.

    host = urlsplit(url).hostname or ""
    address = _address(host)
    if host == "localhost" or (address and address.is_loopback) or should_bypass_proxies(url, None):
        return {"no_proxy": host}
    variables = {scheme: _SET_ASIDE + scheme.upper() for scheme in _SCHEMES}
    return {scheme: os.environ[name] for scheme, name in variables.items() if name in os.environ}
