"""Send one HTTP request. `requests` sends each redirect through here too, with the same checks."""

import os
import socket
import ssl
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http.client import IncompleteRead
from typing import Any
from urllib.parse import urlsplit

import urllib3
from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter
from requests.utils import get_environ_proxies

from tools.base.errors import root_cause
from tools.base.waiting import retry_after, within
from tools.web.http.addresses import check_address, check_host, host_of, is_in_domain, site_of
from tools.web.http.errors import WebError
from tools.web.http.pacing import LONGEST_HOLD, PACER, Rate

MAX_BYTES = 100 * 2**20
ARCHIVED_AT = "Memento-Datetime"
"""The header that marks a reply as an archive's capture."""
CONNECT_TIMEOUT = 10
_BUSY = (429, 502, 503, 504)
_DROPPED = (ConnectionResetError, ConnectionAbortedError, IncompleteRead, ssl.SSLEOFError)


@dataclass(frozen=True)
class Rules:
    admit: Callable[[str], None]
    """Called with each address. It raises to refuse the address."""
    check: Callable[[], None]
    """Called while waiting. It raises to cancel the request."""
    rates: dict[str, Rate]
    timeout: float
    allow_private_hosts: bool
    tries: int


class Transport(HTTPAdapter):
    """Sends a request and its redirects within one time limit, not counting rate-limit pauses."""

    def __init__(self, rules: Rules, pools_of: "Transport | None" = None) -> None:
        """Reuse the connections of `pools_of`, which must have the same `allow_private_hosts`."""
        super().__init__()
        self._rules = rules
        self._time_left = rules.timeout
        if pools_of:
            self.poolmanager, self.proxy_manager = pools_of.poolmanager, pools_of.proxy_manager
        elif not rules.allow_private_hosts:
            # A proxy uses separate pools, so the proxy itself may have a private address.
            self.poolmanager.pool_classes_by_scheme = {"http": _PublicPool, "https": _PublicTlsPool}

    def send(self, request: PreparedRequest, *args: Any, **options: Any) -> Response:
        rules, url = self._rules, str(request.url)
        site = site_of(url).lower()
        rules.admit(url)
        for tries in range(1, rules.tries + 1):
            PACER.wait_turn(site, rules.rates, rules.check, urlsplit(url).path)
            started = time.monotonic()
            try:
                response = within(self._time_left, partial(self._fetch, request), rules.check)
            except TimeoutError:
                raise WebError(f"{site} sent no complete reply in {rules.timeout:g} s.") from None
            except (OSError, urllib3.exceptions.HTTPError) as error:
                if tries == rules.tries or not isinstance(root_cause(error), _DROPPED):
                    raise
                continue
            finally:
                self._time_left -= time.monotonic() - started
            if not is_busy(url, response):
                break
            asked = retry_after(response.headers.get("Retry-After"))
            PACER.hold(site, max(asked, tries / 2))
            if asked > LONGEST_HOLD:
                break
        return response

    def _fetch(self, request: PreparedRequest) -> Response:
        url, deadline = str(request.url), time.monotonic() + self._time_left
        if not self._rules.allow_private_hosts:
            check_host(host_of(url))
        response = super().send(
            request,
            stream=True,
            timeout=(CONNECT_TIMEOUT, self._rules.timeout + 1),
            verify=ca_bundle(),
            proxies=get_environ_proxies(url),
        )
        if response.status_code == 101 and "Upgrade" in request.headers:
            return response  # A WebSocket, whose connection stays open.
        with response:
            announced, body = response.raw.length_remaining or 0, bytearray()
            # The limit applies to the decompressed size, which stops a gzip bomb.
            while max(announced, len(body)) <= MAX_BYTES:
                if time.monotonic() > deadline:
                    raise TimeoutError
                if not (chunk := response.raw.read1(2**16, decode_content=True)):
                    response._content = bytes(body)  # Where `requests` keeps a body it has read.
                    return response
                body += chunk
        raise WebError(f"{url} is larger than the limit of {MAX_BYTES >> 20} MB.")


def is_busy(url: str, response: Response) -> bool:
    """Whether the status means "ask again later". arXiv also says that with 406."""
    if ARCHIVED_AT in response.headers:  # An archive repeats the status that the site once gave.
        return False
    status = response.status_code
    return status in _BUSY or (status == 406 and is_in_domain(host_of(url), "arxiv.org"))


def ca_bundle() -> str | bool:
    """Return the CA bundle set in the environment, as a company proxy needs, or else True."""
    return os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True


class PublicConnection(urllib3.connection.HTTPConnection):
    """Checks the IP address that it connected to, since DNS can answer differently each time."""

    def _new_conn(self) -> socket.socket:
        self.sock = super()._new_conn()
        check_address(self.host, self.sock.getpeername()[0])
        return self.sock


class _PublicTlsConnection(PublicConnection, urllib3.connection.HTTPSConnection):
    pass


class _PublicPool(urllib3.HTTPConnectionPool):
    ConnectionCls = PublicConnection


class _PublicTlsPool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _PublicTlsConnection
