"""The HTTP client for all web tools. It adds our user agent, guards, cache and clear errors."""

import json
import re
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from email.message import Message
from functools import cached_property
from http.cookiejar import Cookie, CookieJar
from typing import Any
from urllib.parse import urlencode

import requests
import urllib3
from requests.cookies import RequestsCookieJar
from w3lib.encoding import html_to_unicode

from tools.base.errors import root_cause
from tools.base.waiting import retry_after
from tools.web.http.addresses import as_url, host_of, is_in_domain
from tools.web.http.cache import Cache
from tools.web.http.errors import RefusedError, StatusError, WebError, sentence
from tools.web.http.leaks import LeakGuard
from tools.web.http.pacing import ANONYMOUS_RATES, RATES, is_a_known_service
from tools.web.http.transport import ARCHIVED_AT, Rules, Transport, is_busy

MAX_REDIRECTS = 10
_STORED = ("route", "content_type", "file_name", "fetched", "is_capture")
_POST_FORM = re.compile(rb"(?i)<form\b[^<>]*\bmethod\s*=\s*[\"']?post")


@dataclass
class Reply:
    route: list[str]
    """The address that was asked for, and each one that it led to."""
    content_type: str
    file_name: str
    fetched: str
    body: bytes
    is_capture: bool = True
    """False if the reply lacked an archive's header. Older entries of the cache do not say."""
    failed: bool = False
    """Set by a reader that finds a failure in the body. The reply is shown, but not cached."""
    cache_as: str = ""
    """The address to cache the reply under. Empty if it came from the cache or is personal."""

    @property
    def url(self) -> str:
        return self.route[-1]

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        return html_to_unicode(self.content_type, self.body, url=self.url)

    @property
    def encoding(self) -> str:
        return self._decoded[0]

    @property
    def text(self) -> str:
        return self._decoded[1]

    def decode(self, data: bytes) -> str:
        """Decode `data`, choosing the encoding as a browser would."""
        return html_to_unicode(self.content_type, data, url=self.url)[1]

    def json(self) -> Any:
        try:
            return json.loads(self.text)
        except (ValueError, RecursionError):
            raise WebError(f"{host_of(self.url)} sent something other than JSON.") from None


@dataclass
class Web:
    """One attempt's web access. `check` is called while waiting, and may raise to cancel."""

    cache: Cache
    guard: LeakGuard
    check: Callable[[], None]
    contact: str = ""
    timeout: float = 60
    allow_private_hosts: bool = False
    tries: int = 3
    cookies: RequestsCookieJar = field(default_factory=RequestsCookieJar)
    posted_to: set[str] = field(default_factory=set)

    @property
    def user_agent(self) -> str:
        about = "; ".join(filter(None, ["an AI agent's research tool", self.contact]))
        return f"gaia-agent/0.1 ({about})"

    @property
    def rules(self) -> Rules:
        rates = RATES if self.contact else ANONYMOUS_RATES
        limits = self.timeout, self.allow_private_hosts, self.tries
        return Rules(self.guard.admit, self.check, rates, *limits)

    def with_one_try(self, seconds: float) -> "Web":
        """A copy that waits at most `seconds` and never retries, for a request with a fallback."""
        return replace(self, timeout=min(self.timeout, seconds), tries=1)

    @contextmanager
    def get(self, url: str, /, **params: Any) -> Iterator[Reply]:
        """A page, from the cache or the web. It is cached once the `with` block has accepted it.

        Many failures come with status 200, and only the caller can detect them. To prevent caching,
        the caller raises or sets `reply.failed`.
        """
        reply = self.fetch(as_url(f"{url}?{urlencode(params)}" if params else url))
        yield reply
        self.keep(reply)

    def fetch(self, url: str) -> Reply:
        """Fetch `url` from the cache or the web. A reply that depends on cookies is not cached."""
        is_personal = self._is_personal(url)
        if not is_personal and (found := self.cache.load([url, self.allow_private_hosts])):
            reply = Reply(**found[0], body=found[1])
            for address in reply.route:  # It may have been stored while the guard was off.
                self.guard.admit(address)
            return reply
        reply = self.request("GET", url)
        # A form's hidden token is good only with the cookie that came with it.
        has_token = self._is_personal(reply.url) and _POST_FORM.search(reply.body)
        return reply if is_personal or has_token else replace(reply, cache_as=url)

    def keep(self, reply: Reply) -> None:
        """Cache a reply from `fetch`, unless it failed or must not be shared."""
        if reply.cache_as and not reply.failed:
            facts = {name: getattr(reply, name) for name in _STORED}
            self.cache.store([reply.cache_as, self.allow_private_hosts], facts, reply.body)

    def post(self, url: str, **options: Any) -> Reply:
        """Send a POST request. It is never retried, since it may change something."""
        self.posted_to.add(host_of(url))
        return replace(self, tries=1).request("POST", url, **options)

    def _is_personal(self, url: str) -> bool:
        host = host_of(url)
        domains = (cookie.domain.removesuffix(".local").lstrip(".") for cookie in self.jar())
        has_cookies = any(is_in_domain(host, domain) for domain in domains)
        return (has_cookies or host in self.posted_to) and not is_a_known_service(host)

    def jar(self) -> list[Cookie]:
        """Return a copy of the cookies, taken under a lock since another thread may add one."""
        with self.cookies._cookies_lock:  # type: ignore[attr-defined]
            return list(CookieJar.__iter__(self.cookies))

    def request(self, method: str, url: str, *, trusted: bool = False, **options: Any) -> Reply:
        """Send a request without the cache. `trusted` allows a private address set by the user."""
        rules = replace(self.rules, allow_private_hosts=True) if trusted else self.rules
        with self.session(rules, host_of(url)) as session:
            response = session.request(method, url, **options)
        if not 200 <= response.status_code < 300:
            raise StatusError(_explain(response, self.guard), response)
        return Reply(
            route=[hop.url for hop in [*response.history, response]],
            content_type=response.headers.get("Content-Type", "").lower(),
            file_name=_file_name(response.headers.get("Content-Disposition", "")),
            fetched=date.today().isoformat(),
            body=response.content,
            is_capture=ARCHIVED_AT in response.headers,
        )

    @contextmanager
    def session(self, rules: Rules, host: str) -> Iterator[requests.Session]:
        """Yield a session that applies `rules`. All its requests share one time limit."""
        with requests.Session() as session:
            # Otherwise passwords from ~/.netrc would be sent to hosts that the model chooses.
            session.trust_env = False
            session.cookies, session.max_redirects = self.cookies, MAX_REDIRECTS
            session.headers["User-Agent"] = self.user_agent
            session.adapters.update(dict.fromkeys(["http://", "https://"], Transport(rules)))
            with explained(host):
                yield session


@contextmanager
def explained(host: str) -> Iterator[None]:
    """Turn what the HTTP libraries raise into a `WebError` that names the cause."""
    try:
        yield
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
    elif response.status_code == 406 and is_busy(response.url, response):
        told += ", which means that it is busy. Try again after another step"
    return sentence(told)


def _file_name(disposition: str) -> str:
    headers = Message()
    headers["Content-Disposition"] = disposition
    return headers.get_filename("")
