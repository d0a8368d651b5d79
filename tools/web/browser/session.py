"""One attempt's browser. Each action returns the page as `visit_page` would."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, TypeVar

from playwright.async_api import Error

from tools.base.errors import InputError
from tools.web.browser import actions, cookies
from tools.web.browser.chromium import shared_chromium
from tools.web.browser.elements import PART_OF_A_LIST
from tools.web.browser.proxy.server import Proxy
from tools.web.browser.tabs import NO_PAGE, STILL_LOADING, Action, ActionResult, Tabs
from tools.web.http.addresses import as_url, host_of
from tools.web.http.client import Reply
from tools.web.http.errors import RefusedError, WebError, sentence
from tools.web.pages.notes import BLOCKED
from tools.web.pages.page import MAX_HTML_BYTES, Page, PageReader
from tools.web.pages.views import added_to

T = TypeVar("T")

_CLOSED = "It was closed. Use visit_page, or browser_open to start again."
_MAX_DATA_SOURCES = 3
_LONGEST_ADDRESS = 300
_GONE = ("target crashed", "page crashed", "browser has been closed", "connection closed")
_RENDERED = "Its scripts were run. To click or type on it, use browser_open."
_SKIPPED = (
    "Earlier rows have left the page, which keeps only those in view, so this jump may have "
    "skipped rows. To get them all, scroll to 'top' and then 'down' in a loop, with whole=True."
)
# What to do about a line of the text. Code that asks only for tables would not see that line.
_ADVICE = {
    re.escape(PART_OF_A_LIST): "browser_scroll('down') shows rows that are not on the page yet.",
    r"this table's \d+ columns\.\)": "browser_scroll('right') may show more columns.",
}
_LOST_CHARACTERS = 40
# Four or more of the same button in a row, as a map's markers are.
_REPEATED = re.compile(r"(\[button: ([^\]\n]+)\])(?:\s+\1){3,}")
_NUMBER = r"\s*(-?\d+(?:\.\d+)?)\s*"
_POSITION = re.compile(rf"[(\[]{_NUMBER},{_NUMBER}[)\]]")


class Session:
    """A browser session. The first `open` creates a browser context that only it uses."""

    def __init__(self, path: str, reader: PageReader) -> None:
        self.chromium = shared_chromium(path)
        self._reader, self._web = reader, reader.web
        self._proxy = Proxy(reader.web, self.chromium.certificate.tls)
        self._tabs: Tabs | None = None
        self._last: Page | None = None
        self._shot_whole_page = False

    @property
    def address(self) -> str:
        """The address of the open page, or "" if there is none."""
        return self._last.url if self._last else ""

    def open(self, address: str, *, as_forms: bool = False) -> Page:
        url = as_url(address, keep_fragment=True)
        self._web.guard.admit(url)
        self._last, self._shot_whole_page = None, False
        if self._tabs and not self._tabs.is_usable:
            self._close_tabs()
        self._tabs = self._tabs or self.chromium.run(self._new_tabs(), self._web.check)
        self._call(Tabs.have_a_page)
        return self._act(partial(actions.go_to, url), as_forms=as_forms)

    def render(self, address: str) -> Page:
        """Return the page after its scripts have run, for a session that is then closed."""
        return replace(self.open(address, as_forms=True).noting(_RENDERED), in_browser=False)

    def click(self, target: object) -> Page:
        return self._act(partial(actions.click, self._place(target)))

    def hover(self, target: object) -> Page:
        return self._act(partial(actions.hover, self._place(target)))

    def drag(self, start: object, end: object) -> Page:
        return self._act(partial(actions.drag, self._place(start), self._place(end)))

    def type(self, target: str, text: str, *, enter: bool) -> Page:
        return self._act(partial(actions.type_into, target, text, enter))

    def select(self, target: str, option: str) -> Page:
        return self._act(partial(actions.select, target, option))

    def press(self, key: str) -> Page:
        return self._act(partial(actions.press, key))

    def scroll(self, to: str) -> Page:
        before, page = self._last, self._act(partial(actions.scroll, to))
        lost = added_to(page.text, before.text) if before and before.url == page.url else ""
        if (
            len(lost) > _LOST_CHARACTERS
            and "\n" in lost
            and to.lower() not in actions.BY_ONE_SCREEN
        ):
            return page.warning(_SKIPPED)
        return page

    def run(self, script: str) -> Any:
        """Return the value of a script. The leak guard reads it, as it does an error's text."""
        self._proxy.start_step()
        text = self._call(lambda tabs: actions.run_script(script, tabs.page))
        if len(text) > MAX_HTML_BYTES:
            raise WebError(f"The value is over {MAX_HTML_BYTES >> 20} MB. Return less.")
        value = json.loads(text)
        self._admit(*_texts_in(value))
        return value

    def read(self) -> Page:
        self._last = None
        return self._act(lambda page: asyncio.sleep(0))

    def back(self) -> Page:
        return self._act(self._open_tabs().back)

    def screenshot(self, *, whole: bool) -> bytes:
        self.read()  # The leak guard must see the page first.
        self._shot_whole_page = whole
        return self._call(lambda tabs: actions.screenshot(whole, tabs.page))

    def close(self) -> None:
        self._close_tabs()
        self._proxy.close()

    def _place(self, target: object) -> actions.Place:
        """Return a text as it is, and (x, y) as a point in the last screenshot."""
        text, is_pair = str(target), False
        if isinstance(target, list | tuple):
            text, is_pair = f"({', '.join(map(str, target))})", True
        if position := _POSITION.fullmatch(text.strip()):
            return actions.Point(float(position[1]), float(position[2]), self._shot_whole_page)
        if is_pair:
            raise InputError(f"A target is a text, or a position (x, y). It cannot be {text}.")
        return text

    def _admit(self, *texts: str) -> None:
        """Check texts of the open page for leaks, and close it if they have one."""
        try:
            self._web.guard.admit(self._open_tabs().url, "\n".join(texts))
        except RefusedError:
            self._close_tabs()
            raise

    def _act(self, action: Action, *, as_forms: bool = False) -> Page:
        self._proxy.start_step()
        seconds = self._web.timeout / 2
        result = self._call(lambda tabs: tabs.step(action, seconds, as_forms=as_forms))
        if failure := self._proxy.failures.get(result.went_to):
            raise failure
        try:
            return self._page(result)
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
                given = await cookies.to_browser(self._web, tabs.context)
                result = await work(tabs)
                await cookies.from_browser(self._web, tabs.context, given)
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
            self._admit(error.message)
            raise WebError(f"The browser says: {_first_line(error)}") from error
        except InputError as error:  # It may quote the page.
            self._admit(str(error))
            raise

    def _close_tabs(self) -> None:
        if tabs := self._tabs:
            self._tabs = self._last = None
            self.chromium.run(self.chromium.close_context(tabs.context))

    def _page(self, result: ActionResult) -> Page:
        """Turn a step's result into a `Page`. A download is shown instead of the open page."""
        if result.files:
            pages = [self._saved(result.url, *file) for file in result.files]
            self._web.guard.admit(result.url, *result.notes)
            notes = [note for note in result.notes if note != STILL_LOADING]
            return replace(pages[0], heading="\n".join([*(page.heading for page in pages), *notes]))
        if not result.url.removeprefix("blob:").startswith(("http:", "https:")):
            raise WebError("The browser got no page to show. Open another, or use visit_page.")
        self._web.guard.admit(result.url, *result.notes)
        source = f"{result.url} (in the browser, {date.today()})"
        page = self._reader.read_html(result.html, result.url, source)
        text = _REPEATED.sub(_counted, page.text)
        page, last = replace(page, text=text, in_browser=True), self._last
        self._last = page
        if last and last.url != page.url:
            self._shot_whole_page = False
        if page.obstacle == "wall" and text and result.status < 400:
            result.notes.append(BLOCKED)
        result.notes += [advice for line, advice in _ADVICE.items() if re.search(line, text)]
        if result.status >= 400:
            result.notes.append(f"{host_of(result.url)} answered {result.status}.")
        if failures := list(self._proxy.failures.values()):
            told = str(failures[0])[:200]
            result.notes.append(f"{len(failures)} of the page's requests failed. The first: {told}")
        if last and last.text == page.text:
            result.notes.append("The page's text has not changed.")
        elif last and last.url == page.url:
            page = replace(page, added=added_to(last.text, page.text))
        page = replace(page, notable=bool(result.notes))
        return page.noting("\n".join([*result.notes, *self._data_sources(result.url)]))

    def _data_sources(self, page_url: str) -> list[str]:
        """Return a note on the largest JSON replies, whose data can often save many clicks."""
        sizes = dict(self._proxy.json_sizes)
        urls = [url for url in sizes if url != page_url and len(url) <= _LONGEST_ADDRESS]
        largest = sorted(urls, key=lambda url: -sizes[url])[:_MAX_DATA_SOURCES]
        if not largest:
            return []
        return [f"It loaded JSON, which visit_page can read: {' '.join(largest)}"]

    def _saved(self, page_url: str, url: str, name: str, content: bytes) -> Page:
        route = [url if url.startswith("http") else page_url]  # A script may have made the file.
        kind = "application/pdf" if content.startswith(b"%PDF-") else ""
        reply = Reply(route, kind, name, date.today().isoformat(), content)
        return replace(self._reader.read_as_file(reply), in_browser=True)


def _counted(buttons: re.Match[str]) -> str:
    count = buttons[0].count(buttons[1])
    return f"{buttons[1]} ({count} of these: name one as '{buttons[2]} #2', or by its position)"


def _texts_in(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = [part for item in value.items() for part in item]
    if isinstance(value, list):
        return [text for item in value for text in _texts_in(item)]
    return [str(value)]


def _first_line(error: Error) -> str:
    return sentence(
        error.message.partition("\n")[0].partition(": ")[2][:300] or error.message[:300]
    )
