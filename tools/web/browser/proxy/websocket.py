"""Pass a WebSocket's bytes both ways, once the transport has let its handshake through."""

import selectors
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from requests import Response

_CHUNK = 2**16  # More than one TLS record holds, so nothing stays behind in a socket's buffer.
_SECONDS = 30


def relay(browser: socket.socket, handshake: Response, count: Callable[[int], None]) -> None:
    """Relay bytes until either side closes. `count` gets each chunk's size, and may raise."""
    raw: Any = handshake.raw
    site: socket.socket = raw.connection.sock
    site.setblocking(False)
    with suppress(BlockingIOError, ssl.SSLWantReadError):
        browser.sendall(raw._fp.fp.read1(_CHUNK))  # What was read together with the headers.
    with selectors.DefaultSelector() as selector:
        selector.register(browser, selectors.EVENT_READ, (browser, site))
        selector.register(site, selectors.EVENT_READ, (site, browser))
        while True:
            count(0)
            for key, _ in selector.select(timeout=0.5):
                source, target = key.data
                source.setblocking(False)
                with suppress(BlockingIOError, ssl.SSLWantReadError):
                    if not (data := source.recv(_CHUNK)):
                        return
                    count(len(data))
                    target.settimeout(_SECONDS)
                    target.sendall(data)
