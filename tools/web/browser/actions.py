"""Click, type, choose and scroll. An action may return a note for the model.

All of this runs on the browser's event loop.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from playwright.async_api import ElementHandle, Error, Page

from tools.base.errors import InputError
from tools.web.browser import scripts
from tools.web.browser.dropdown import Dropdown
from tools.web.browser.elements import FRAME_SECONDS, GONE, cover_of, find, find_any, frames_of
from tools.web.browser.targets import Target, choose_option

BY_ONE_SCREEN = ("down", "up", "left", "right")
_REACH_MILLISECONDS = 2000
_TYPED_KEY_BY_KEY = 3
_TALLEST_PICTURE = 4000
_MOUSE_STEPS = 8
_PAUSE_SECONDS = 0.2
_KEY_NAMES = "Enter Escape Tab Space Backspace Delete Home End PageUp PageDown Control Shift Alt"
_KEYS = {name.lower(): name for name in _KEY_NAMES.split()}
_KEYS |= {way.lower(): f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")}
_KEYS |= {"esc": "Escape", "ctrl": "Control", "return": "Enter"}
_HOVER_EVENTS = ("pointerover", "mouseover", "mouseenter", "pointermove", "mousemove")
_CLICK_EVENTS = ("pointerdown", "mousedown", "pointerup", "mouseup", "click")
_HAS_FOCUS = "(e) => e.contains(e.getRootNode().activeElement)"
_IS_TYPING = "(e) => e.getRootNode().activeElement?.matches('input:read-write')"
# The browser draws a `title` itself, so it is neither in the page's text nor in a screenshot.
_TITLE = (
    """(e) => e?.querySelector(":scope > title")?.textContent ?? e?.closest("[title]")?.title"""
)
_NEEDS_A_FUNCTION = re.compile("Illegal return statement|await is only valid")


class Point(NamedTuple):
    """A position in a screenshot, which showed one screen or the whole page."""

    x: float
    y: float
    is_on_whole_page: bool


Place = str | Point


async def go_to(url: str, page: Page) -> None:
    try:
        await page.goto(url, wait_until="commit")
    except Error as error:  # A download or a refused address raises, but leaves the page unchanged.
        if not any(sign in error.message for sign in ("Download is starting", "net::ERR_ABORTED")):
            raise


async def click(target: Place, page: Page) -> str:
    if isinstance(target, Point):
        await page.mouse.click(*await _on_screen(target, page))
        return ""

    return await _click(await _in_view(partial(find_any, page, target)))


async def _in_view(locate: Callable[[], Awaitable[ElementHandle]]) -> ElementHandle:
    """Scroll to an element, and find it again if the page draws it anew, as a virtual list does."""
    for _ in range(3):
        element = await locate()
        await element.evaluate(scripts.INTO_VIEW)
        with suppress(Error):
            await element.wait_for_element_state("stable", timeout=_REACH_MILLISECONDS)
        if await element.evaluate("(e) => e.isConnected"):
            return element
    raise InputError("The page keeps drawing that anew. Click it by its position.")


async def _click(element: ElementHandle) -> str:
    try:
        await element.click(trial=True, timeout=_REACH_MILLISECONDS)
    except Error:
        return await _send_events(element, _CLICK_EVENTS)
    await element.click(force=True, no_wait_after=True)
    return ""


async def hover(target: Place, page: Page) -> str:
    note = ""
    if isinstance(target, Point):
        x, y = await _on_screen(target, page)
        await page.mouse.move(x, y, steps=_MOUSE_STEPS)
        pointed = await page.evaluate_handle("([x, y]) => document.elementFromPoint(x, y)", [x, y])
    else:
        pointed = element = await find_any(page, target)
        try:
            await element.hover(timeout=_REACH_MILLISECONDS)
        except Error:
            note = await _send_events(element, _HOVER_EVENTS)
    title = await pointed.evaluate(_TITLE)
    return f"{note} Its tooltip: {title[:300]}".lstrip() if title else note


async def _send_events(element: ElementHandle, events: tuple[str, ...]) -> str:
    """Act on an element that the mouse cannot reach, and say what is in the way."""
    cover = await cover_of(element)
    box = await element.evaluate("(e) => e.getBoundingClientRect().toJSON()")
    middle = {"clientX": box["x"] + box["width"] / 2, "clientY": box["y"] + box["height"] / 2}
    for event in events:
        with suppress(Error):  # An earlier event may have removed the element.
            await element.dispatch_event(event, middle)
    return cover and (
        f"The target is covered by {cover}. It was sent the mouse's events directly. "
        "If that did nothing, close what covers it first."
    )


async def drag(start: Place, end: Place, page: Page) -> None:
    # Find both first, so that a wrong name does not leave the button pressed.
    first, last = [
        place if isinstance(place, Point) else await find_any(page, place) for place in (start, end)
    ]
    if not isinstance(first, Point) and (cover := await cover_of(first)):
        raise InputError(f"{start!r} is covered by {cover}. Close that first.")
    x, y = await _on_screen(first, page)
    await page.mouse.move(x, y)
    await page.mouse.down()
    try:
        await page.mouse.move(x + 1, y + 1)
        await page.mouse.move(*await _on_screen(last, page), steps=_MOUSE_STEPS)
        await asyncio.sleep(_PAUSE_SECONDS)  # A map glides on if it is let go while it moves.
    finally:
        await page.mouse.up()


async def _on_screen(place: Point | ElementHandle, page: Page) -> tuple[float, float]:
    """Return where a point or an element's middle is on the screen, after scrolling to it."""
    if not isinstance(place, Point):
        await place.evaluate(scripts.INTO_VIEW)
        if not (box := await place.bounding_box()):
            raise InputError(GONE)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    x, y, is_on_whole_page = place
    width, height, top = await page.evaluate("() => [innerWidth, innerHeight, scrollY]")
    if is_on_whole_page:
        if not top <= y < top + height:
            scroll_to = "(top) => (scrollTo({top, behavior: 'instant'}), scrollY)"
            top = await page.evaluate(scroll_to, y - height / 2)
        y -= top
    if not (0 <= x < width and 0 <= y < height):
        raise InputError(
            f"({place.x:g}, {place.y:g}) is outside the screenshot. "
            f"One screen is {width} x {height} pixels."
        )
    return x, y


async def type_into(target: str, text: str, enter: bool, page: Page) -> str:
    """Fill in a field. The last letters are real key presses, which autocomplete often needs."""
    element, found = await find(page, target, ("field", "list", "dropdown"))
    if found.kind != "field":
        return await _choose(element, found, text, page)
    if await element.evaluate("(e) => Boolean(e.readOnly)"):
        raise InputError(f"{target!r} cannot be typed into. Try browser_select or browser_click.")
    cover = await cover_of(element)
    # Keys go to whatever has the focus, and a dialog keeps it or takes it back.
    await element.focus()
    await asyncio.sleep(_PAUSE_SECONDS)
    if not await element.evaluate(_HAS_FOCUS):
        if cover:
            raise InputError(
                f"{target!r} is covered by {cover}, so nothing was typed. Close that first."
            )
        raise InputError(
            f"The page moved the cursor out of {target!r}, so nothing was typed. "
            "browser_read shows a dialog to close first, or another field to type into."
        )
    is_text = await element.evaluate("(e) => !/date|time|month|week|range|color/.test(e.type)")
    typed = text[-_TYPED_KEY_BY_KEY:] if is_text and "\n" not in text else ""
    if await element.get_attribute("type") == "number":
        typed = text
    await element.fill(text.removesuffix(typed), force=True)
    if text and not is_text and not await element.input_value():
        raise InputError(f"{target!r} did not take {text!r}. Write it like 2019-07-04 or 14:30.")
    await page.keyboard.type(typed)
    if enter:
        await page.keyboard.press("Enter")
    return cover and f"The field is covered by {cover}, but it took the text."


async def select(target: str, option: str, page: Page) -> str:
    kinds = ("list", "dropdown", "field"), ("button", "link"), ("text",)
    return await _choose(*await find(page, target, *kinds), option, page)


async def _choose(element: ElementHandle, target: Target, wanted: str, page: Page) -> str:
    """Choose from a `<select>`, or open a list that a script has made and click the choice."""
    name, note = target.names[0], ""
    if target.kind == "list":
        choices = wanted.split(" | ") if target.takes_several else [wanted]
        indexes = [choose_option(target.options, choice, name) for choice in choices]
        await element.select_option(index=indexes, force=True)
        return "To choose several, give them at once as 'A | B'." if target.takes_several else ""
    if not target.is_open:
        await element.evaluate("() => document.activeElement?.blur()")  # Type into no other field.
        note = await _click(element)
    dropdown = Dropdown(page, wanted, was_open=target.is_open)
    has_focus = not target.is_open or await element.evaluate(_HAS_FOCUS)
    await dropdown.look(can_type=has_focus and await element.evaluate(_IS_TYPING))
    try:
        choice = await _in_view(partial(dropdown.choice, name))
    except InputError as error:
        await page.keyboard.press("Escape")
        raise InputError(f"{error} {note}".rstrip()) from None
    return await _click(choice)


async def press(key: str, page: Page) -> None:
    await page.keyboard.press("+".join(_KEYS.get(name.lower(), name) for name in key.split("+")))


async def scroll(to: str, page: Page) -> None:
    if to.lower() not in (*BY_ONE_SCREEN, "bottom", "top"):
        element = await find_any(page, to)
        await element.evaluate(scripts.SCROLL_TO)
        return
    for frame in frames_of(page):
        with suppress(Error, TimeoutError):  # A frame may go away, or never load.
            await asyncio.wait_for(frame.evaluate(scripts.SCROLL, to.lower()), FRAME_SECONDS)


async def run_script(script: str, page: Page) -> str:
    """Evaluate JavaScript as the page's own scripts would, and return its value as JSON."""
    try:
        value = await page.evaluate_handle(script)
    except Error as error:
        if not _NEEDS_A_FUNCTION.search(error.message):
            raise
        value = await page.evaluate_handle(f"async () => {{{script}\n}}")
    return str(await value.evaluate(scripts.AS_JSON))


async def screenshot(whole: bool, page: Page) -> bytes:
    if not whole:
        return await page.screenshot()
    size = await page.evaluate("() => [innerWidth, document.documentElement.scrollHeight]")
    width, height = min(size[0], _TALLEST_PICTURE), min(size[1], _TALLEST_PICTURE)
    return await page.screenshot(
        full_page=True, clip={"x": 0, "y": 0, "width": width, "height": height}
    )
