"""One attempt's browser. Each action returns the page as `visit_page` would."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import TypeVar

from playwright.async_api import Error

from tools.base.errors import InputError
from tools.web.browser import actions, cookies
from tools.web.browser.chromium import shared_chromium
from tools.web.browser.proxy.server import Proxy
from tools.web.browser.tabs import NO_PAGE, Action, Outcome, Tabs
from tools.web.http.addresses import as_url, host_of
from tools.web.http.client import Reply
from tools.web.http.errors import RefusedError, WebError, sentence
from tools.web.pages.page import Page, PageReader
from tools.web.pages.views import added_to

T = TypeVar("T")

_CLOSED = "It was closed. Use visit_page, or browser_open to start again."
_MAX_DATA_SOURCES = 3
_LONGEST_ADDRESS = 300
_GONE = ("crash", "has been closed", "connection closed")
_RENDERED = "Its scripts were run. To click or type on it, use browser_open."


class Session:
    """A browser session. The first `open` creates a browser context that only it uses."""

    def __init__(self, path: str, reader: PageReader) -> None:
        self.chromium = shared_chromium(path)
        self._reader, self._web = reader, reader.web
        self._proxy = Proxy(reader.web, self.chromium.certificate.tls)
        self._tabs: Tabs | None = None
        self._last: Page | None = None

    def open(self, address: str, *, as_forms: bool = False) -> Page:
        url = as_url(address, keep_fragment=True)
        self._web.guard.admit(url)
        self._last = None
        if self._tabs and not self._tabs.is_usable:
            self._close_tabs()
        self._tabs = self._tabs or self.chromium.run(self._new_tabs(), self._web.check)
        self._call(lambda tabs: tabs.have_a_page())
        return self._act(partial(actions.go_to, url), as_forms=as_forms)

    def render(self, address: str) -> Page:
        """Return the page after its scripts have run, and close the session's tabs."""
        try:
            return replace(self.open(address, as_forms=True).noting(_RENDERED), in_browser=False)
        finally:
            self._close_tabs()

    def click(self, target: str) -> Page:
        return self._act(partial(actions.click, target))

    def type(self, target: str, text: str, *, enter: bool) -> Page:
        return self._act(partial(actions.type_into, target, text, enter))

    def select(self, target: str, option: str) -> Page:
        return self._act(partial(actions.select, target, option))

    def press(self, key: str) -> Page:
        return self._act(partial(actions.press, key))

    def scroll(self, to: str) -> Page:
        return self._act(partial(actions.scroll, to))

    def read(self) -> Page:
        self._last = None
        return self._act(lambda page: asyncio.sleep(0))

    def back(self) -> Page:
        return self._act(self._open_tabs().back)

    def screenshot(self, *, whole: bool) -> bytes:
        self.read()  # The leak guard must see the page first.
        return self._call(lambda tabs: actions.screenshot(whole, tabs.page))

    def close(self) -> None:
        self._close_tabs()
        self._proxy.close()

    def _act(self, action: Action, *, as_forms: bool = False) -> Page:
        self._proxy.start_step()
        seconds = self._web.timeout / 2
        outcome = self._call(lambda tabs: tabs.step(action, seconds, as_forms=as_forms))
        if failure := self._proxy.failures.get(outcome.went_to):
            raise failure
        try:
            return self._page(outcome)
        except RefusedError:
            self._close_tabs()  # Otherwise a screenshot could show the withheld page.
            raise

    async def _new_tabs(self) -> Tabs:
        try:
            tabs = Tabs(await self.chromium.new_context(self._proxy.url), self._proxy.under_way)
            await tabs.prepare()
        except Error as error:
            raise WebError(f"The browser did not start: {_first_line(error)}") from error
        return tabs

    def _open_tabs(self) -> Tabs:
        if not self._tabs:
            raise InputError(NO_PAGE)
        return self._tabs

    def _call(self, work: Callable[[Tabs], Awaitable[T]]) -> T:
        """Run `work` with a time limit. If the page hangs or crashes, close the tabs and raise."""
        tabs, seconds = self._open_tabs(), self._web.timeout

        async def in_time() -> T:
            async with asyncio.timeout(seconds):
                await cookies.to_browser(self._web, tabs.context)
                result = await work(tabs)
                await cookies.from_browser(self._web, tabs.context)
                return result

        try:
            return self.chromium.run(in_time(), self._web.check)
        except TimeoutError:
            self._close_tabs()
            raise WebError(f"The page did not respond in {seconds:g} s. {_CLOSED}") from None
        except Error as error:
            if not tabs.is_usable or any(sign in error.message.lower() for sign in _GONE):
                self._close_tabs()
                raise WebError(f"The page crashed. {_CLOSED}") from error
            raise WebError(f"The browser says: {_first_line(error)}") from error

    def _close_tabs(self) -> None:
        if tabs := self._tabs:
            self._tabs = self._last = None
            self.chromium.run(self.chromium.close_context(tabs.context))

    def _page(self, outcome: Outcome) -> Page:
        """Turn a step's outcome into a `Page`. A download is shown instead of the open page."""
        if outcome.files:
            pages = [self._saved(outcome.url, *file) for file in outcome.files]
            return replace(pages[0], heading="\n".join(page.heading for page in pages))
        if not outcome.url.removeprefix("blob:").startswith(("http:", "https:")):
            raise WebError("The browser got no page to show. Open another, or use visit_page.")
        self._web.guard.admit(outcome.url, *outcome.notes)
        source = f"{outcome.url} (in the browser, {date.today()})"
        page = self._reader.read_html(outcome.html, outcome.url, source)
        page, last = replace(page, in_browser=True), self._last
        self._last = page
        if outcome.status >= 400:
            outcome.notes.append(f"{host_of(outcome.url)} answered {outcome.status}.")
        if failures := list(self._proxy.failures.values()):
            told = str(failures[0])[:200]
            outcome.notes.append(
                f"{len(failures)} of the page's requests failed. The first: {told}"
            )
        if last and last.text == page.text:
            outcome.notes.append("The page's text has not changed.")
        elif last and last.url == page.url:
            page = replace(page, added=added_to(last.text, page.text))
        page = replace(page, notable=bool(outcome.notes))
        return page.noting("\n".join([*outcome.notes, *self._data_sources(outcome.url)]))

    def _data_sources(self, page_url: str) -> list[str]:
        """Return a note on the largest JSON replies, whose data can often save many clicks."""
        sizes = dict(self._proxy.json_sizes)
        urls = [url for url in sizes if url != page_url and len(url) <= _LONGEST_ADDRESS]
        largest = sorted(urls, key=lambda url: -sizes[url])[:_MAX_DATA_SOURCES]
        return [f"It loaded JSON, which visit_page can read: {' '.join(largest)}"] * bool(largest)

    def _saved(self, page_url: str, url: str, name: str, content: bytes) -> Page:
        route = [url if url.startswith("http") else page_url]  # A script may have made the file.
        reply = Reply(route, "", name, date.today().isoformat(), content)
        return replace(self._reader.read_as_file(reply), in_browser=True)


def _first_line(error: Error) -> str:
    return sentence(
        error.message.partition("\n")[0].partition(": ")[2][:300] or error.message[:300]
    )
