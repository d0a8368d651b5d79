"""The browser tools. The model reads the docstring of each `browser_*` method.

Playwright is imported only when a page is first opened, since most questions need no browser.
"""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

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
        _in_use.add(self)

    @property
    def functions(self) -> list[Callable[..., Any]]:
        return [
            self.browser_open,
            self.browser_click,
            self.browser_type,
            self.browser_select,
            self.browser_press,
            self.browser_scroll,
            self.browser_back,
            self.browser_read,
            self.browser_screenshot,
        ]

    def render(self, url: str) -> Page:
        """Load `url` for `visit_page` in a separate session, so the open page does not change."""
        with closing(self._new_session()) as session:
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
        return self._open_session().open(url)

    def browser_click(self, target: str) -> Page:
        """Clicks a link, button, checkbox or any text.

        Args:
            target: Its visible text or label. 'Details #2' is the second with that text.
        """
        return self._open_session().click(target)

    def browser_type(self, target: str, text: str, enter: bool = False) -> Page:
        """Replaces what is in a field.

        Args:
            target: Its visible text or label. 'Details #2' is the second with that text.
            text: What to type.
            enter: Press Enter afterwards.
        """
        return self._open_session().type(target, text, enter=enter)

    def browser_select(self, target: str, option: str) -> Page:
        """Chooses from a list.

        Args:
            target: Its visible text or label. 'Details #2' is the second with that text.
            option: The choice's text.
        """
        return self._open_session().select(target, option)

    def browser_press(self, key: str) -> Page:
        """Presses a key.

        Args:
            key: Such as 'Enter', 'Escape' or 'ArrowRight'.
        """
        return self._open_session().press(key)

    def browser_scroll(self, to: str = "bottom") -> Page:
        """Scrolls, to make a page load more, or before a screenshot.

        Args:
            to: 'bottom', 'top', 'down' or 'up' by one screen, or a text on the page.
        """
        return self._open_session().scroll(to)

    def browser_back(self) -> Page:
        """Goes back one page."""
        return self._open_session().back()

    def browser_read(self) -> Page:
        """Reads the open page again."""
        return self._open_session().read()

    def browser_screenshot(self, full_page: bool = False) -> str:
        """Saves a picture of the open page, and reads it as read_file would.

        Args:
            full_page: Up to 4,000 pixels from the top, instead of one screen.
        """
        picture = self._open_session().screenshot(whole=full_page)
        name = self._reader.workspace.save("screenshot.png", picture)
        return f"Saved as {name}.\n{self._reader.read_file(name)}"

    def _open_session(self) -> "Session":
        self._session = self._session or self._new_session()
        return self._session

    def _new_session(self) -> "Session":
        from tools.web.browser.session import Session

        session = Session(self._path, self._reader)
        _started.add(session.chromium)
        return session
