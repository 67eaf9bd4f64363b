"""The proxy variables. Each library reads them itself, and httpx, which Prefect uses, is the strictest."""

import os
import re

_VARIABLES = ("http_proxy", "https_proxy", "all_proxy")
_LOOPBACK = ["localhost", "127.0.0.1", "127.0.0.0/8", "::1"]
# A name, an IPv4 address or range, or an IPv6 address. With any other entry in no_proxy, httpx does not start.
_HOST = re.compile(r"(?a)[\w.*-]+(?::\d+|/\d+)?|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*")


def proxy_variables() -> list[str]:
    return [name for name in os.environ if name.lower() in _VARIABLES]


def tidy_environment() -> None:
    """Write the variables as httpx reads them, with loopback among the hosts that are reached directly."""
    for name in proxy_variables():
        os.environ[name] = re.sub("(?i)^socks(?:4a?)?://", "socks5h://", os.environ[name])
    given = re.split(r"[\s,;\[\]]+", os.environ.get("no_proxy") or os.environ.get("NO_PROXY", ""))
    hosts = dict.fromkeys([*filter(_HOST.fullmatch, given), *_LOOPBACK])
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = "*" if "*" in hosts else ",".join(hosts)
