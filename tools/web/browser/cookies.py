"""An attempt has one set of cookies, whether it fetches a page or opens it in the browser."""

from contextlib import suppress
from http.cookiejar import Cookie
from typing import Any

from playwright.async_api import BrowserContext, Error
from requests.cookies import create_cookie

from tools.web.http.client import Web

# Python's cookie jar adds this suffix to a host that has no dot, such as localhost.
_LOCAL = ".local"


async def to_browser(web: Web, context: BrowserContext) -> list[Cookie]:
    """Copy only new or changed cookies, since the browser keeps attributes that the jar lacks.

    Return the jar's cookies, for `from_browser`.
    """
    known = {(own["name"], own["value"], own["domain"]) for own in await context.cookies()}
    for cookie in (given := web.jar()):
        domain = (
            cookie.domain.removesuffix(_LOCAL) if cookie.domain.count(".") == 1 else cookie.domain
        )
        if (cookie.name, cookie.value, domain) not in known:
            entry: Any = {"name": cookie.name, "value": cookie.value or "", "domain": domain}
            entry |= {"path": cookie.path, "secure": cookie.secure}
            entry |= {"httpOnly": cookie.has_nonstandard_attr("HttpOnly")}
            with suppress(Error):  # A browser is stricter about what a cookie may hold.
                await context.add_cookies([entry])
    return given


async def from_browser(web: Web, context: BrowserContext, given: list[Cookie]) -> None:
    """Copy what the browser has changed. Another thread may have changed other cookies."""
    unseen = {(cookie.domain, cookie.path, cookie.name): cookie.value for cookie in given}
    for own in await context.cookies():
        domain = own["domain"] if "." in own["domain"] else own["domain"] + _LOCAL
        if unseen.pop((domain, own["path"], own["name"]), None) != own["value"]:
            details = {"domain": domain, "path": own["path"], "secure": own["secure"]}
            rest = {"HttpOnly": None} if own["httpOnly"] else {}
            cookie = create_cookie(own["name"], own["value"], **details, rest=rest)  # type: ignore[no-untyped-call]
            web.cookies.set_cookie(cookie)
    for deleted in unseen:
        with suppress(KeyError):
            web.cookies.clear(*deleted)
