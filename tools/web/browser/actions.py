"""Click, type, scroll and read a page. All of this runs on the browser's event loop."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from playwright.async_api import ElementHandle, Error, Frame, JSHandle, Page

from tools.base.errors import InputError
from tools.web.browser.targets import CLICKED, Target, choose, choose_option
from tools.web.pages.page import MAX_HTML_BYTES

_READER = Path(__file__).with_name("page.js").read_text(encoding="utf-8")
_MAX_FRAMES = 12
_FRAME_SECONDS = 5
_REACH_MILLISECONDS = 2000
_TYPED_KEY_BY_KEY = 3
_TALLEST_PICTURE = 4000
_KEY_NAMES = "Enter Escape Tab Space Backspace Delete Home End PageUp PageDown Control Shift Alt"
_KEYS = {name.lower(): name for name in _KEY_NAMES.split()}
_KEYS |= {way.lower(): f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")}
_KEYS |= {"esc": "Escape", "ctrl": "Control", "return": "Enter"}
# A list that loads on scrolling is often in a box of its own, so scroll each such box too.
_SCROLL = """(to) => {
  const moves = (box) => box.scrollHeight > box.clientHeight + 50
    && /auto|scroll/.test(getComputedStyle(box).overflowY);
  const boxes = [...document.querySelectorAll("body, body *")].filter(moves);
  for (const box of new Set([document.scrollingElement, ...boxes])) {
    const screen = 0.9 * Math.min(box.clientHeight, innerHeight);
    const top = {down: screen, up: -screen, bottom: box.scrollHeight, top: -box.scrollHeight}[to];
    box.scrollBy({top, behavior: "instant"});
  }
}"""


async def html_of(frame: Frame, *, as_forms: bool) -> str:
    """Return the frame's visible HTML, with each child frame's content inserted in its place."""

    async def inner(child: Frame) -> tuple[ElementHandle, str] | None:
        with suppress(Error, TimeoutError):  # A frame may go away, or never load.
            async with asyncio.timeout(_FRAME_SECONDS):
                return await child.frame_element(), await html_of(child, as_forms=as_forms)
        return None

    children = [child for child in frame.child_frames if child.url][:_MAX_FRAMES]
    options = {
        "frames": [list(each) for each in await asyncio.gather(*map(inner, children)) if each],
        "isFrame": frame.parent_frame is not None,
        "asForms": as_forms,
        "limit": MAX_HTML_BYTES + 1,
    }
    reader = await frame.evaluate_handle(_READER)
    return str(await reader.evaluate("(reader, options) => reader.html(options)", options))


async def go_to(url: str, page: Page) -> None:
    try:
        await page.goto(url, wait_until="commit")
    except Error as error:  # A download or a refused address raises, but leaves the page unchanged.
        if not any(sign in error.message for sign in ("Download is starting", "net::ERR_ABORTED")):
            raise


async def click(target: str, page: Page) -> None:
    element, _ = await _find(page, target, CLICKED)
    try:
        await element.click(trial=True, timeout=_REACH_MILLISECONDS)
    except Error:  # Something covers the element, such as a cookie notice.
        await element.dispatch_event("click")
    else:
        await element.click(force=True, no_wait_after=True)


async def type_into(target: str, text: str, enter: bool, page: Page) -> None:
    """Fill in a field. The last letters are real key presses, which autocomplete often needs."""
    element, found = await _find(page, target, ("field", "list"))
    if found.kind == "list":
        await element.select_option(index=choose_option(found, text), force=True)
        return
    is_text = await element.evaluate("(e) => !/date|time|month|week|range|color/.test(e.type)")
    if await element.evaluate("(e) => Boolean(e.readOnly)"):
        raise InputError(f"{target!r} cannot be typed into. Try browser_click on it.")
    typed = text[-_TYPED_KEY_BY_KEY:] if is_text and "\n" not in text else ""
    is_number = await element.get_attribute("type") == "number"
    typed = text if is_number else typed
    await element.fill(text.removesuffix(typed), force=True)
    await page.keyboard.type(typed)
    if enter:
        await page.keyboard.press("Enter")


async def select(target: str, option: str, page: Page) -> None:
    element, found = await _find(page, target, ("list",))
    await element.select_option(index=choose_option(found, option), force=True)


async def press(key: str, page: Page) -> None:
    keys = (_KEYS.get(each.lower(), each) for each in key.split("+"))
    await page.keyboard.press("+".join(keys))


async def scroll(to: str, page: Page) -> None:
    if to.lower() in ("down", "up", "bottom", "top"):
        await page.evaluate(_SCROLL, to.lower())
    else:
        element, _ = await _find(page, to, CLICKED)
        await element.evaluate("(e) => e.scrollIntoView({block: 'start', behavior: 'instant'})")


async def screenshot(whole: bool, page: Page) -> bytes:
    if not whole:
        return await page.screenshot()
    size = await page.evaluate("() => [innerWidth, document.documentElement.scrollHeight]")
    width, height = min(size[0], _TALLEST_PICTURE), min(size[1], _TALLEST_PICTURE)
    return await page.screenshot(
        full_page=True, clip={"x": 0, "y": 0, "width": width, "height": height}
    )


async def _find(page: Page, wanted: str, kinds: Sequence[str]) -> tuple[ElementHandle, Target]:
    targets: list[Target] = []
    places: list[tuple[JSHandle, int]] = []
    for frame in [frame for frame in page.frames if frame.url][:_MAX_FRAMES]:
        with suppress(*((Error, TimeoutError) if frame.parent_frame else ())):
            async with asyncio.timeout(_FRAME_SECONDS if frame.parent_frame else None):
                reader = await frame.evaluate_handle(_READER)
                listed = await reader.evaluate("(reader) => JSON.stringify(reader.targets())")
            for number, each in enumerate(json.loads(listed)):
                targets.append(Target(**each))
                places.append((reader, number))
    index = choose(targets, wanted, kinds)
    reader, number = places[index]
    handle = await reader.evaluate_handle("(reader, number) => reader.element(number)", number)
    if not (element := handle.as_element()):
        raise InputError(f"{wanted!r} has gone from the page. See browser_read.")
    return element, targets[index]
