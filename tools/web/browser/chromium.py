"""One Chromium for all the workers of a process. It starts on first use.

Playwright's objects belong to one thread, so they live on an event loop in a thread of their own.
"""

import asyncio
import atexit
import logging
import os
import socket
import sys
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeVar

from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from tools.base.temporary import TemporaryFolder
from tools.web.browser.jail import HOME, write_launcher
from tools.web.browser.proxy.certificate import Certificate
from tools.web.http.errors import WebError, warn_once

T = TypeVar("T")
Sandbox = Literal["its own", "our", "no"]

IDLE_SECONDS = 20
_CLOSING_SECONDS = 15
_FLAGS = [
    # Nothing may bypass the proxy, so turn off DNS look-ups and UDP.
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    # Otherwise Google is asked about each form. A `--disable-features` would replace Playwright's.
    "--autofill-server-url=about:blank",
    "--js-flags=--max-old-space-size=1024",
]
# The browser gets no other variables, so that it holds none of the user's keys.
_VARIABLES = (
    "PATH HOME LANG TZ TMPDIR TEMP TMP XDG_RUNTIME_DIR LD_LIBRARY_PATH FONTCONFIG_PATH "
    "SYSTEMROOT SYSTEMDRIVE USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES"
)

logger = logging.getLogger(__name__)
_shared: dict[str, "Chromium"] = {}
_lock = threading.Lock()


def shared_chromium(path: str) -> "Chromium":
    with _lock:
        if path not in _shared:
            _shared[path] = Chromium(path)
        return _shared[path]


class Chromium:
    """The shared browser. It stops when the last agent or the process ends, or after idling."""

    def __init__(self, path: str) -> None:
        self.certificate = Certificate()
        self.sandbox: Sandbox = "no"
        self._path = path
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._folder: TemporaryFolder | None = None
        self._changing = asyncio.Lock()
        self._idle: asyncio.Task[None] | None = None
        # Chromium's own requests, such as for updates, go to this port, where nothing listens.
        self._closed_port = socket.socket()
        self._closed_port.bind(("127.0.0.1", 0))
        self._nowhere = f"http://127.0.0.1:{self._closed_port.getsockname()[1]}"
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="chromium", daemon=True).start()
        atexit.register(self.stop)

    def run(self, work: Coroutine[Any, Any, T], check: Callable[[], None] = lambda: None) -> T:
        """Run `work` on the event loop. `check` is called while waiting, and may raise to cancel.

        Any thread may call this.
        """
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            while not wait([future], timeout=0.1).done:
                check()
            return future.result()
        finally:
            future.cancel()

    async def new_context(self, proxy: str) -> BrowserContext:
        """Return a context with its own cookies and storage, whose traffic all uses `proxy`."""
        async with self._changing:
            if not (self._browser and self._browser.is_connected()):
                await self._shut_down()
                self._browser = await self._launch()
            return await self._browser.new_context(
                proxy={"server": proxy, "bypass": "<-loopback>"},
                service_workers="block",
                viewport={"width": 1280, "height": 900},
                locale="en-US",
            )

    async def close_context(self, context: BrowserContext) -> None:
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(context.close(), _CLOSING_SECONDS)
        if self._idle and not self._changing.locked():
            self._idle.cancel()
        self._idle = asyncio.create_task(self._stop_if_idle(IDLE_SECONDS))

    def try_starting(self) -> None:
        """Raise `WebError` if the browser cannot start."""
        self.run(self.close_context(self.run(self.new_context(self._nowhere))))
        self.stop_if_idle()

    def stop_if_idle(self) -> None:
        self.run(self._stop_if_idle(0))

    def stop(self) -> None:
        self.run(self._shut_down())

    async def _stop_if_idle(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        async with self._changing:
            if not (self._browser and self._browser.contexts):
                await self._shut_down()

    async def _launch(self) -> Browser:
        """Start Chromium in its own sandbox. That fails for root and in Docker, so then in ours."""
        playwright = self._playwright = await async_playwright().start()
        self._folder = TemporaryFolder()
        try:
            try:
                return await self._launch_in("its own", playwright, self._folder.path)
            except Error as error:
                if "sandbox" not in error.message.lower():
                    raise
            if sys.platform == "linux":
                with suppress(Error):  # A snap, for one, cannot start in another sandbox.
                    return await self._launch_in("our", playwright, self._folder.path)
            browser = await self._launch_in("no", playwright, self._folder.path)
        except Error as error:
            logger.info("%s did not start: %s", self._path, error.message)
            await self._shut_down()
            problem = error.message.partition("\n")[0]
            raise WebError(f"The browser {self._path} did not start: {problem}") from error
        warn_once(f"The browser {self._path} runs in no sandbox. See docs/security.md.")
        return browser

    async def _launch_in(self, sandbox: Sandbox, playwright: Playwright, folder: Path) -> Browser:
        self.sandbox = sandbox
        trust = f"--ignore-certificate-errors-spki-list={self.certificate.fingerprint}"
        return await playwright.chromium.launch(
            executable_path=write_launcher(self._path, folder) if sandbox == "our" else self._path,
            args=[*_FLAGS, trust],
            chromium_sandbox=sandbox == "its own",
            downloads_path=folder / HOME / "downloads",
            proxy={"server": self._nowhere, "bypass": "<-loopback>"},
            env={name: os.environ[name] for name in _VARIABLES.split() if name in os.environ},
            handle_sigint=False,  # A run goes on for a moment after the first Ctrl-C.
        )

    async def _shut_down(self) -> None:
        browser, playwright = self._browser, self._playwright
        self._browser = self._playwright = None
        steps = [browser.close if browser else None, playwright.stop if playwright else None]
        for close in filter(None, steps):
            with suppress(Exception):  # Playwright's own process may be gone too.
                await asyncio.wait_for(close(), _CLOSING_SECONDS)
        if self._folder:
            self._folder.close()
            self._folder = None
