"""An attempt has one set of cookies, whether it fetches a page or opens it in the browser."""

from contextlib import suppress
from typing import Any

from playwright.async_api import BrowserContext, Error
from requests.cookies import create_cookie

from tools.web.http.client import Web

# Python's cookie jar adds this suffix to a host that has no dot, such as localhost.
_LOCAL = ".local"


async def to_browser(web: Web, context: BrowserContext) -> None:
    """Copy only new or changed cookies, since the browser keeps attributes that the jar lacks."""
    known = {(each["name"], each["value"], each["domain"]) for each in await context.cookies()}
    for cookie in web.jar():
        domain = (
            cookie.domain.removesuffix(_LOCAL) if cookie.domain.count(".") == 1 else cookie.domain
        )
        if (cookie.name, cookie.value, domain) not in known:
            entry: Any = {"name": cookie.name, "value": cookie.value or "", "domain": domain}
            entry |= {"path": cookie.path, "secure": cookie.secure}
            entry |= {"httpOnly": cookie.has_nonstandard_attr("HttpOnly")}
            with suppress(Error):  # A browser is stricter about what a cookie may hold.
                await context.add_cookies([entry])


async def from_browser(web: Web, context: BrowserContext) -> None:
    cookies = await context.cookies()
    web.cookies.clear()
    for each in cookies:
        domain = each["domain"] + _LOCAL * ("." not in each["domain"])
        details = {"domain": domain, "path": each["path"], "secure": each["secure"]}
        rest = {"HttpOnly": None} if each["httpOnly"] else {}
        cookie = create_cookie(each["name"], each["value"], **details, rest=rest)  # type: ignore[no-untyped-call]
        web.cookies.set_cookie(cookie)
