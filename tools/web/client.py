"""The one way to the web: an honest name, the guards, the cache, and errors in plain words."""

import json
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from email.message import Message
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

import requests
import urllib3
from requests.cookies import RequestsCookieJar

from tools.base.errors import root_cause
from tools.base.waiting import retry_after
from tools.web.addresses import as_url, host_of
from tools.web.cache import Cache
from tools.web.errors import RefusedError, WebError
from tools.web.leaks import LeakGuard
from tools.web.pacing import ANONYMOUS_RATES, RATES
from tools.web.transport import Rules, Transport

MAX_REDIRECTS = 10


@dataclass(frozen=True)
class Reply:
    route: list[str]
    """The address that was asked for, and each one that it led to."""
    content_type: str
    file_name: str
    fetched: str
    body: bytes

    @property
    def url(self) -> str:
        return self.route[-1]

    @cached_property
    def text(self) -> str:
        from bs4.dammit import UnicodeDammit

        charset = _header("Content-Type", self.content_type).get_content_charset()
        decoded = UnicodeDammit(self.body, [charset] if charset else [], is_html=True)
        return decoded.unicode_markup or ""

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            raise WebError(f"{host_of(self.url)} sent something other than JSON.") from None


@dataclass
class Web:
    """One attempt's access. `check` is called while it waits, and may raise to stop it."""

    cache: Cache
    guard: LeakGuard
    check: Callable[[], None]
    contact: str = ""
    timeout: float = 60
    allow_private_hosts: bool = False
    cookies: RequestsCookieJar = field(default_factory=RequestsCookieJar)

    @property
    def rules(self) -> Rules:
        rates = RATES if self.contact else ANONYMOUS_RATES
        return Rules(self.guard.admit, self.check, rates, self.timeout, self.allow_private_hosts)

    @contextmanager
    def get(self, url: str, /, **params: Any) -> Iterator[Reply]:
        """A page, from the cache or the web. It is cached unless the `with` block raises.

        That is because many a failure comes with status 200, and only the caller can tell.
        """
        url = as_url(f"{url}?{urlencode(params)}" if params else url)
        key = [url, self.allow_private_hosts]
        if found := self.cache.load(key):
            reply = Reply(**found[0], body=found[1])
            for each in reply.route:  # It may have been stored while the guard was off.
                self.guard.admit(each)
            yield reply
        else:
            reply = self.request("GET", url)
            yield reply
            facts = asdict(reply)
            self.cache.store(key, facts, facts.pop("body"))

    def request(self, method: str, url: str, *, trusted: bool = False, **options: Any) -> Reply:
        """Past the cache. `trusted` is for an address that the user gave, which may be private."""
        rules = replace(self.rules, allow_private_hosts=True) if trusted else self.rules
        with self.session(rules, host_of(url)) as session:
            response = session.request(method, url, **options)
        if not 200 <= response.status_code < 300:
            raise WebError(_explain(response), response.status_code)
        disposition = response.headers.get("Content-Disposition", "")
        return Reply(
            route=[each.url for each in [*response.history, response]],
            content_type=response.headers.get("Content-Type", "").lower(),
            file_name=_header("Content-Disposition", disposition).get_filename(""),
            fetched=date.today().isoformat(),
            body=response.content,
        )

    @contextmanager
    def session(self, rules: Rules, host: str) -> Iterator[requests.Session]:
        """For a library that brings its own requests. It has one deadline for all of them."""
        with requests.Session() as session:
            session.trust_env = False  # Or ~/.netrc's passwords would go where the model says.
            session.cookies, session.max_redirects = self.cookies, MAX_REDIRECTS
            about = "; ".join(filter(None, ["an AI agent's research tool", self.contact]))
            session.headers["User-Agent"] = f"gaia-agent/0.1 ({about})"
            session.adapters.update(dict.fromkeys(["http://", "https://"], Transport(rules)))
            try:
                yield session
            except requests.exceptions.InvalidSchema:
                raise RefusedError(f"{host} leads to an address that is not http(s).") from None
            except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
                cause = root_cause(error)
                if isinstance(cause, socket.gaierror):
                    raise WebError(f"{host} is unknown, or there is no network.") from error
                raise WebError(f"The request to {host} failed: {cause}") from error


def _explain(response: requests.Response) -> str:
    told = f"{host_of(response.url)} answered {response.status_code} {response.reason}".rstrip()
    if "html" not in response.headers.get("Content-Type", "html"):  # An API says what was wrong.
        told += f": {' '.join(response.content[:300].decode('utf-8', 'replace').split())}"
    if (wait := retry_after(response.headers.get("Retry-After"))) > 0:
        told += f", and asks for a pause of {wait:.0f} s"
    return f"{told}."


def _header(name: str, value: str) -> Message:
    parsed = Message()
    parsed[name] = value
    return parsed
