"""Read a page's frames, and find elements in them. This runs on the browser's event loop."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from playwright.async_api import ElementHandle, Error, Frame, JSHandle, Page

from tools.base.errors import InputError
from tools.web.browser import scripts
from tools.web.browser.targets import ALL_KINDS, Target, choose
from tools.web.pages.page import MAX_HTML_BYTES

FRAME_SECONDS = 5
GONE = "That has gone from the page. See browser_read."
PART_OF_A_LIST = "(This list holds only the rows in view.)"
_MAX_FRAMES = 20


def frames_of(page: Page) -> list[Frame]:
    return [frame for frame in page.frames if frame.url][:_MAX_FRAMES]


async def html_of(frame: Frame, *, as_forms: bool) -> str:
    """Return the frame's visible HTML, with each child frame's content inserted in its place."""

    async def inner(child: Frame) -> list[ElementHandle | str] | None:
        with suppress(Error, TimeoutError):  # A frame may go away, or never load.
            async with asyncio.timeout(FRAME_SECONDS):
                return [await child.frame_element(), await html_of(child, as_forms=as_forms)]
        return None

    children = [child for child in frame.child_frames if child.url][:_MAX_FRAMES]
    options = {
        "frames": list(filter(None, await asyncio.gather(*map(inner, children)))),
        "isFrame": frame.parent_frame is not None,
        "asForms": as_forms,
        "partOfAList": PART_OF_A_LIST,
        "limit": MAX_HTML_BYTES + 1,
    }
    reader = await frame.evaluate_handle(scripts.READER)
    return str(await reader.evaluate("(reader, options) => reader.html(options)", options))


@dataclass
class Listing:
    """All that can be acted on in a page's frames, at one moment."""

    targets: list[Target] = field(default_factory=list)
    _places: list[tuple[JSHandle, int]] = field(default_factory=list)

    @classmethod
    async def of(cls, page: Page, *, remember: bool = True) -> "Listing":
        """A target `is_new` if the last listing made with `remember` lacked it."""
        listing, call = cls(), "(reader, remember) => JSON.stringify(reader.targets(remember))"
        for frame in frames_of(page):
            # An inner frame may go away, or never load.
            passed_over = (Error, TimeoutError) if frame.parent_frame else ()
            with suppress(*passed_over):
                async with asyncio.timeout(FRAME_SECONDS if frame.parent_frame else None):
                    reader = await frame.evaluate_handle(scripts.READER)
                    found = json.loads(await reader.evaluate(call, remember))
                listing.targets += [Target(**fields) for fields in found]
                listing._places += [(reader, number) for number in range(len(found))]
        return listing

    async def element(self, index: int) -> ElementHandle:
        reader, number = self._places[index]
        handle = await reader.evaluate_handle("(reader, number) => reader.element(number)", number)
        if not (element := handle.as_element()):
            raise InputError(GONE)
        return element


async def find(page: Page, wanted: str, *kinds: Sequence[str]) -> tuple[ElementHandle, Target]:
    """Find the element called `wanted`, among the first of `kinds` that has one."""
    listing = await Listing.of(page)
    index = choose(listing.targets, wanted, *kinds)
    return await listing.element(index), listing.targets[index]


async def find_any(page: Page, wanted: str) -> ElementHandle:
    element, _ = await find(page, wanted, ALL_KINDS)
    return element


async def cover_of(element: ElementHandle) -> str:
    """Scroll to the element, and describe what lies in front of it or of its frame, if anything."""
    await element.evaluate(scripts.INTO_VIEW)
    while not (cover := await element.evaluate(scripts.COVER)):
        frame = await element.owner_frame()
        if not (frame and frame.parent_frame):
            break
        element = await frame.frame_element()
    return str(cover)
