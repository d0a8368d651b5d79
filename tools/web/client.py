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
from w3lib.encoding import html_to_unicode

from tools.base.errors import root_cause
from tools.base.waiting import retry_after
from tools.web.addresses import as_url, host_of
from tools.web.cache import Cache
from tools.web.errors import RefusedError, WebError, sentence
from tools.web.leaks import LeakGuard
from tools.web.pacing import ANONYMOUS_RATES, RATES
from tools.web.transport import Rules, Transport

MAX_REDIRECTS = 10


@dataclass
class Reply:
    route: list[str]
    """The address that was asked for, and each one that it led to."""
    content_type: str
    file_name: str
    fetched: str
    body: bytes
    failed: bool = False
    """Set by a reader that has found a failure in it, but shows it all the same."""

    @property
    def url(self) -> str:
        return self.route[-1]

    @cached_property
    def text(self) -> str:
        return self.decode(self.body)

    def decode(self, data: bytes) -> str:
        """As a browser would."""
        return html_to_unicode(self.content_type, data, url=self.url)[1]

    def json(self) -> Any:
        try:
            return json.loads(self.text)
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
    tries: int = 3
    cookies: RequestsCookieJar = field(default_factory=RequestsCookieJar)

    @property
    def rules(self) -> Rules:
        rates = RATES if self.contact else ANONYMOUS_RATES
        limits = self.timeout, self.allow_private_hosts, self.tries
        return Rules(self.guard.admit, self.check, rates, *limits)

    @contextmanager
    def get(self, url: str, /, **params: Any) -> Iterator[Reply]:
        """A page, from the cache or the web. It is cached once the `with` block has accepted it.

        Many a failure comes with status 200, and only the caller can tell: it raises, or sets
        the reply's `failed`.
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
            if not reply.failed:
                facts = asdict(reply)
                self.cache.store(key, facts, facts.pop("body"))

    def request(self, method: str, url: str, *, trusted: bool = False, **options: Any) -> Reply:
        """Past the cache. `trusted` is for an address that the user gave, which may be private."""
        rules = replace(self.rules, allow_private_hosts=True) if trusted else self.rules
        with self.session(rules, host_of(url)) as session:
            response = session.request(method, url, **options)
        if not 200 <= response.status_code < 300:
            raise WebError(_explain(response, self.guard), response.status_code)
        disposition = response.headers.get("Content-Disposition", "")
        return Reply(
            route=[each.url for each in [*response.history, response]],
            content_type=response.headers.get("Content-Type", "").lower(),
            file_name=_file_name(disposition),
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
                raise WebError(sentence(f"The request to {host} failed: {cause}")) from error


def _explain(response: requests.Response, guard: LeakGuard) -> str:
    told = f"{host_of(response.url)} answered {response.status_code} {response.reason}".rstrip()
    if "html" not in response.headers.get("Content-Type", "html"):  # An API says what was wrong.
        said = response.content[:20_000].decode("utf-8", "replace").strip()
        if said and not guard.catches(response.url, said):
            told += f": {' '.join(said[:300].split())}"
    if (wait := retry_after(response.headers.get("Retry-After"))) > 0:
        told += f", and asks for a pause of {wait:.0f} s"
    return sentence(told)


def _file_name(disposition: str) -> str:
    headers = Message()
    headers["Content-Disposition"] = disposition
    return headers.get_filename("")
