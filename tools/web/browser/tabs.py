"""One attempt's tabs: run an action, wait until the page stops changing, and read the page."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urldefrag

from playwright.async_api import BrowserContext, Dialog, Download, Error, Page, Request, Response

from tools.base.errors import InputError
from tools.web.browser import scripts
from tools.web.browser.elements import html_of
from tools.web.http.errors import WebError
from tools.web.http.transport import MAX_BYTES
from tools.web.pages.recognise import is_loading

Action = Callable[[Page], Awaitable[str | None]]
"""It may return a note for the model."""

NO_PAGE = (
    "No page is open in the browser. Call browser_open(url) first. "
    "If you had one, a pause or a crash has closed it, with all that was entered."
)
_BLANK = "about:blank"
_MAX_TABS = 5
_MAX_DOWNLOADS = 5
_QUIET_SECONDS = 0.4
_TIMER_SECONDS = 3.5  # A clock or a slide show never stops, so scripts get only this long.
_LOADING_SECONDS = 10
_POLL_SECONDS = 0.1
_WRITTEN = "A script wrote this page in a new tab. browser_back closes it."
STILL_LOADING = "It may still be loading: browser_read reads it again."


class _State(NamedTuple):
    """What scripts/state.js says of a page."""

    is_changing: bool = True
    is_busy: bool = False
    """It shows a spinner, or its HTML has not all arrived."""
    notices: str = ""
    """The texts in view that may say that it is loading."""
    has_text: bool = False
    has_media: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.has_text or self.has_media)


@dataclass
class ActionResult:
    url: str = _BLANK
    html: str = ""
    went_to: str = ""
    """The last address that a tab asked for, which it may not have reached."""
    status: int = 200
    notes: list[str] = field(default_factory=list)
    files: list[tuple[str, str, bytes]] = field(default_factory=list)
    """Each download's address, name and content."""


class Tabs:
    """The newest tab is the current one. `under_way` is what the proxy is fetching just now."""

    def __init__(self, context: BrowserContext, under_way: list[str]) -> None:
        self.context = context
        self._under_way = under_way
        self._reported: set[str] = set()
        self._result = ActionResult()
        self._requests: set[Request] = set()
        self._earlier_requests: set[Request] = set()
        """Those that earlier steps left unfinished. They may never end, so we wait only briefly."""
        self._downloads: list[Download] = []
        self._crashed: set[Page] = set()
        self._quiet_seconds = 0.0
        context.set_default_timeout(0)  # The caller has one limit for a whole step.
        context.on("page", self._opened)
        context.on("request", self._started)
        context.on("response", self._answered)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", self._ended)
        context.on("dialog", self._accept)

    @property
    def page(self) -> Page:
        if not self.context.pages:
            raise InputError(NO_PAGE)
        return self.context.pages[-1]

    @property
    def url(self) -> str:
        """The current tab's address. A tab that a script wrote has that of the tab before it."""
        return next((page.url for page in self.context.pages[::-1] if page.url != _BLANK), _BLANK)

    @property
    def is_usable(self) -> bool:
        browser = self.context.browser
        return bool(browser and browser.is_connected()) and not self._crashed

    async def have_a_page(self) -> None:
        if not self.context.pages:
            await self.context.new_page()

    async def prepare(self) -> None:
        await self.context.add_init_script(scripts.SETUP)
        await self.have_a_page()

    async def step(self, action: Action, seconds: float, *, as_forms: bool = False) -> ActionResult:
        """Run `action` and read the page. Wait at most `seconds` for it to finish loading."""
        result = self._result = ActionResult()
        self._earlier_requests |= self._requests
        self._requests.clear()
        if note := await action(self.page):
            result.notes.append(note)
        await self._settle(min(seconds, _LOADING_SECONDS))
        downloads = self._downloads[:_MAX_DOWNLOADS]
        del self._downloads[:_MAX_DOWNLOADS]
        result.files = [await _content_of(download) for download in downloads]
        if self._downloads:
            result.notes.append(f"{len(self._downloads)} more files came: browser_read saves them.")
        # A tab that was opened only for a download, or for an address that was refused, is empty.
        pages = self.context.pages
        empty = [page for page in pages if page.url == _BLANK and (await _state_of(page)).is_empty]
        for page in {*pages[:-_MAX_TABS], *empty}:
            await page.close()
        if not self.context.pages:
            return result
        for tries_left in (2, 1, 0):
            try:
                result.html = await html_of(self.page.main_frame, as_forms=as_forms)
                result.url = self.url
                if self.page.url == _BLANK:
                    result.notes.append(_WRITTEN)
                break
            except Error:  # The page may have just navigated elsewhere.
                if not tries_left or self.page in self._crashed:
                    raise
                await self._settle(1)
        return result

    async def back(self, page: Page) -> None:
        """Go back one page. On a tab's first page, close it and return to the previous tab."""
        session = await self.context.new_cdp_session(page)
        history = await session.send("Page.getNavigationHistory")
        await session.detach()
        earlier = history["entries"][: history["currentIndex"]]
        if earlier and earlier[-1]["url"] != _BLANK:
            await page.go_back(wait_until="commit")
        elif len(self.context.pages) > 1:
            await page.close()
        else:
            raise InputError("There is no earlier page.")

    async def _settle(self, seconds: float) -> None:
        """Wait until the page has been quiet for a while, and say so if it may not be finished.

        Quiet time is counted in polls, not by the clock. A poll waits while the page runs a script,
        and on a busy machine that would otherwise pass for quiet.
        """
        started, self._quiet_seconds, expects_file = time.monotonic(), 0, False
        while self.context.pages and self.page not in self._crashed:
            await asyncio.sleep(_POLL_SECONDS)
            if any(map(_is_for_a_tab, self._requests)):  # Start timing once the page has arrived.
                started = time.monotonic()
                continue
            state = await _state_of(self.page)
            # Playwright does not report the request of a link with the attribute `download`.
            is_downloading = not self._reported.issuperset(list(self._under_way))
            is_fetching = is_downloading or bool(self._requests)
            self._quiet_seconds = 0 if is_fetching else self._quiet_seconds + _POLL_SECONDS
            expects_file |= is_downloading
            shows_page = not self._downloads and self.page.url != _BLANK
            says_loading = shows_page and is_loading(state.notices)
            is_unfinished = says_loading or (
                shows_page and (state.is_busy or state.is_empty or bool(self._earlier_requests))
            )
            is_active = is_unfinished or state.is_changing or expects_file or not state.has_text
            patience = _TIMER_SECONDS if is_active and not self._downloads else _QUIET_SECONDS
            is_quiet = self._quiet_seconds >= patience and not says_loading
            is_late = time.monotonic() - started > seconds
            if is_quiet or is_late:
                if is_fetching or is_unfinished or (is_late and state.is_changing):
                    self._result.notes.append(STILL_LOADING)
                return

    def _opened(self, page: Page) -> None:
        page.on("download", lambda download: self._downloads.append(download))
        page.on("close", lambda page: self._earlier_requests.clear())
        page.on("crash", lambda page: self._crashed.add(page))

    def _started(self, request: Request) -> None:
        self._reported.add(urldefrag(request.url).url)
        if request.resource_type not in ("eventsource", "media", "ping"):  # These may never end.
            self._requests.add(request)
        if _is_for_a_tab(request):
            self._result.went_to = urldefrag(request.url).url

    def _answered(self, response: Response) -> None:
        if _is_for_a_tab(response.request):
            self._result.status = response.status
            self._requests = {response.request}  # Stop waiting for the previous page's requests.
            self._earlier_requests.clear()

    def _ended(self, request: Request) -> None:
        if request in self._requests | self._earlier_requests:
            self._requests.discard(request)
            self._earlier_requests.discard(request)
            self._quiet_seconds = 0

    async def _accept(self, dialog: Dialog) -> None:
        said = f"The page said, and we agreed: {dialog.message[:200]}"
        if dialog.type == "prompt":
            said = (
                f"The page asked {dialog.message[:200]!r}, and got its default "
                f"{dialog.default_value[:200]!r}. For another answer, first call "
                "browser_run(\"void (prompt = () => 'answer')\")."
            )
        if (dialog.message or dialog.type == "prompt") and len(self._result.notes) < 3:
            self._result.notes.append(said)
        with suppress(Error):
            await dialog.accept(dialog.default_value)


async def _state_of(page: Page) -> _State:
    try:
        return _State(**await page.evaluate(scripts.STATE))
    except Error:  # The page is going elsewhere.
        return _State()


def _is_for_a_tab(request: Request) -> bool:
    try:
        return request.is_navigation_request() and request.frame.parent_frame is None
    except Error:  # A new tab has no frame yet.
        return True


async def _content_of(download: Download) -> tuple[str, str, bytes]:
    name = download.suggested_filename
    if problem := await download.failure():
        raise WebError(f"The download of {name} failed: {problem}.")
    try:
        path = await download.path()
        if path.is_symlink():  # A browser that a page has taken over could name any file of ours.
            raise WebError(f"The download of {name} is no file.")
        if path.stat().st_size > MAX_BYTES:  # A script can make a file that no proxy has seen.
            raise WebError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MB.")
        return download.url, name, path.read_bytes()
    finally:
        await download.delete()
