"""The browser tools. The model reads the docstring of each `browser_*` method.

Playwright is imported only when a page is first opened, since most questions need no browser.
"""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from PIL import Image

from tools.web.pages.page import Page, PageReader

if TYPE_CHECKING:
    from tools.web.browser.chromium import Chromium
    from tools.web.browser.session import Session

# Each agent keeps one BrowserTools for its lifetime, so Chromium keeps running between questions.
_in_use: "WeakSet[BrowserTools]" = WeakSet()
_started: "set[Chromium]" = set()


class BrowserTools:
    """The browser tools of one attempt. `path` is the Chromium executable."""

    def __init__(self, path: str, reader: PageReader) -> None:
        self._path = path
        self._reader = reader
        self._session: Session | None = None
        self._lock = threading.Lock()  # The tools of several threads take turns.
        _in_use.add(self)

    @property
    def functions(self) -> list[Callable[..., Any]]:
        return [getattr(self, name) for name in BROWSER_TOOLS]

    @property
    def open_address(self) -> str:
        """The address of the open page, or "" if there is none."""
        return self._session.address if self._session else ""

    def render(self, url: str) -> Page:
        """Load `url` for `visit_page` in a separate session, so the open page does not change."""
        with self._lock, closing(self._new_session()) as session:
            return session.render(url)

    def close(self) -> None:
        session, self._session = self._session, None
        if session:
            session.close()
        _in_use.discard(self)
        if not _in_use:
            for chromium in list(_started):
                chromium.stop_if_idle()

    def browser_open(self, url: str) -> Page:
        """Opens a page in a real browser. It is slower than visit_page, so use it only to click,
        type or see. Every browser action returns the page as it then is, and saves any download.

        Args:
            url: An address, or a DOI.
        """
        with self._using_session() as session:
            return session.open(url)

    def browser_click(self, target: str | list[float]) -> Page:
        """Clicks a link, button, checkbox or any text.

        Args:
            target: Its text or label, or (x, y) in the last screenshot's pixels.
        """
        with self._using_session() as session:
            return session.click(target)

    def browser_hover(self, target: str | list[float]) -> Page:
        """Points at a target, to open its menu or tooltip.

        Args:
            target: Its text or label, or (x, y) in the last screenshot's pixels.
        """
        with self._using_session() as session:
            return session.hover(target)

    def browser_drag(self, start: str | list[float], end: str | list[float]) -> Page:
        """Drags a map, a slider or an item.

        Args:
            start: A target.
            end: A target.
        """
        with self._using_session() as session:
            return session.drag(start, end)

    def browser_type(self, target: str, text: str, enter: bool = False) -> Page:
        """Replaces what is in a field.

        Args:
            target: Its visible text or label. 'Details #2' is the second with that text.
            text: What to type.
            enter: Press Enter afterwards.
        """
        with self._using_session() as session:
            return session.type(target, text, enter=enter)

    def browser_select(self, target: str, option: str) -> Page:
        """Chooses from a list or a dropdown.

        Args:
            target: Its visible text or label. 'Details #2' is the second with that text.
            option: The choice's text.
        """
        with self._using_session() as session:
            return session.select(target, option)

    def browser_press(self, key: str) -> Page:
        """Presses a key.

        Args:
            key: Such as 'Enter', 'Escape' or 'ArrowRight'.
        """
        with self._using_session() as session:
            return session.press(key)

    def browser_scroll(self, to: str = "bottom") -> Page:
        """Scrolls, to make a page load more, or before a screenshot.

        Args:
            to: 'bottom', 'top', a text on the page, or one screen 'down', 'up', 'left' or 'right'.
        """
        with self._using_session() as session:
            return session.scroll(to)

    def browser_back(self) -> Page:
        """Goes back one page."""
        with self._using_session() as session:
            return session.back()

    def browser_read(self) -> Page:
        """Reads the open page again."""
        with self._using_session() as session:
            return session.read()

    def browser_screenshot(self, full_page: bool = False) -> str:
        """Saves a picture of the open page, and reads it as read_file would.

        Args:
            full_page: Up to 4,000 pixels from the top, instead of one screen.
        """
        with self._using_session() as session:
            picture = session.screenshot(whole=full_page)
        name = self._reader.workspace.save("screenshot.png", picture)
        positions = f"Its positions run from (0, 0) to {Image.open(io.BytesIO(picture)).size}."
        return f"Saved as {name}. {positions}\n{self._reader.read_file(name).text}"

    def browser_run(self, script: str) -> Any:
        """Returns the value of a JavaScript expression in the open page, such as a chart's data.

        Args:
            script: The expression.
        """
        with self._using_session() as session:
            return session.run(script)

    @contextmanager
    def _using_session(self) -> Iterator["Session"]:
        with self._lock:
            self._session = self._session or self._new_session()
            yield self._session

    def _new_session(self) -> "Session":
        from tools.web.browser.session import Session

        session = Session(self._path, self._reader)
        _started.add(session.chromium)
        return session


BROWSER_TOOLS = [name for name in vars(BrowserTools) if name.startswith("browser_")]
"""The names of the tools, in the order in which the model is shown them."""
