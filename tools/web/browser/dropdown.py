"""Find a choice in a dropdown that a script has made, and that has just been opened."""

import asyncio
import time
from dataclasses import dataclass, field

from playwright.async_api import ElementHandle, Page

from tools.base.errors import InputError
from tools.web.browser import scripts
from tools.web.browser.elements import Listing
from tools.web.browser.targets import choose_option, has_option

_POLL_SECONDS = 0.2
_WAITING_SECONDS = 3
_SCROLLING_SECONDS = 20


@dataclass
class Dropdown:
    """Its choices are the elements that appeared when it was opened, wherever they are."""

    page: Page
    wanted: str
    was_open: bool
    """Then nothing appeared, and its choices are the elements that have an option's role."""
    _listing: Listing = field(default_factory=Listing)
    _indexes: list[int] = field(default_factory=list)

    async def look(self, *, can_type: bool) -> None:
        """Wait for the wanted choice. If it does not come, filter the list or scroll through it."""
        if await self._wait(0 if can_type else _WAITING_SECONDS):
            return
        if can_type:
            await self.page.keyboard.press("ControlOrMeta+A")
            await self.page.keyboard.type(self.wanted)
            await self._wait(_WAITING_SECONDS)
            return
        # A closed list may have been only transparent.
        self.was_open |= not self._indexes
        deadline, before = time.monotonic() + _SCROLLING_SECONDS, None
        while not await self._wait(0) and self._indexes and self._options != before:
            if time.monotonic() > deadline:
                break
            before = self._options
            await (await self._listing.element(self._indexes[-1])).evaluate(scripts.SCROLL_TO)

    async def choice(self, name: str) -> ElementHandle:
        await self._wait(0)  # The list may have been drawn anew.
        if not self._indexes:
            raise InputError(f"{name!r} shows no choices for {self.wanted!r}. See browser_read.")
        index = self._indexes[choose_option(self._options, self.wanted, name)]
        return await self._listing.element(index)

    @property
    def _options(self) -> list[list[str]]:
        return [[self._listing.targets[index].names[0], ""] for index in self._indexes]

    async def _wait(self, seconds: float) -> bool:
        """Read the choices until the wanted one is among them, and say whether it is."""
        deadline = time.monotonic() + seconds
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            self._listing = await Listing.of(self.page, remember=False)
            targets = self._listing.targets
            usable = [i for i, t in enumerate(targets) if t.kind != "field" and not t.disabled]
            new = [index for index in usable if targets[index].is_new]
            marked = [i for i in (usable if self.was_open else new) if targets[i].is_option]
            self._indexes = marked or new
            is_there = has_option(self._options, self.wanted)
            if is_there or time.monotonic() > deadline:
                return is_there
