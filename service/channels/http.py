"""What the channels' HTTP clients share."""

from collections.abc import Mapping

import requests
from yarl import URL

FORM = "application/x-www-form-urlencoded"


def proxy_for(url: str) -> str | None:
    """As the environment has it. aiohttp would look it up again for every request, in a thread."""
    return requests.utils.select_proxy(url, requests.utils.get_environ_proxies(url))


def form(fields: Mapping[str, str]) -> bytes:
    """aiohttp encodes a form in Python, which is a quarter of the cost of a text. Its URL library does it in C."""
    return URL.build(query=fields).raw_query_string.encode()
