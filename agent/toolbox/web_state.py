"""What an attempt's web tools remember between calls, so that a resumed task can go on with it."""

from collections.abc import Iterable
from http.cookiejar import Cookie
from typing import Any

from smolagents import Tool

from agent.toolbox.paging import PagedTool
from agent.toolbox.web import WebTools
from tools.web.pages.page import Page

_BROWSER_CLOSED = (
    "The browser's page {} is closed, and what was typed in it or stored by its scripts is gone. "
    "Its cookies are kept. Call browser_open to go on there."
)


class WebState:
    """The cookies, the names of downloads, and the pages that `link=` and `part=` refer to.

    Each page is a value of its own in a snapshot, so that the record holds it only once.
    """

    def __init__(self, web_tools: WebTools, tools: Iterable[Tool]) -> None:
        self._web, self._trail, self._browser = web_tools.web, web_tools.trail, web_tools.browser
        self._paged = {tool.name: tool for tool in tools if isinstance(tool, PagedTool)}

    def snapshot(self) -> dict[str, Any]:
        # Other threads may be adding pages, so each collection is copied in one step.
        pages = {
            f"{owner} {key}": vars(page)
            for owner, kept in self._pages().items()
            for key, page in kept.copy().items()
        }
        return {
            "cookies": [vars(cookie).copy() for cookie in self._web.jar()],
            "posted_to": sorted(self._web.posted_to.copy()),
            "form_replies": sorted(self._trail.replies),
            "downloads": self._trail.reader.saved.copy(),
            "open_page": self._browser.open_address if self._browser else "",
        } | pages

    def restore(self, snapshot: dict[str, Any]) -> list[str]:
        for fields in snapshot["cookies"]:
            named = {name.lstrip("_"): value for name, value in fields.items()}
            self._web.cookies.set_cookie(Cookie(**named))
        self._web.posted_to.update(snapshot["posted_to"])
        self._trail.replies.update(snapshot["form_replies"])
        self._trail.reader.saved.update(snapshot["downloads"])
        pages = self._pages()
        for name, fields in snapshot.items():
            owner, _, key = name.partition(" ")
            if owner in pages:
                pages[owner][key] = Page(**fields)
        return [_BROWSER_CLOSED.format(snapshot["open_page"])] if snapshot["open_page"] else []

    def _pages(self) -> dict[str, dict[str, Page]]:
        recent = {name: tool.recent for name, tool in self._paged.items()}
        return {"trail": self._trail.seen} | recent
