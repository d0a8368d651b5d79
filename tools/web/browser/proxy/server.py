"""The browser's only way to the web: a proxy that sends each request through our own transport.

Playwright can intercept requests too, but it misses redirects and WebSockets. A proxy sees them
all. It also decrypts HTTPS, with a certificate that only our browser trusts, so that every rule of
`visit_page` applies to each request. The transport checks the site's real certificate.
"""

import re
import socket
import ssl
import threading
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import urlsplit

from requests import PreparedRequest, Request, Response

from tools.base.errors import GaiaError
from tools.web.browser.proxy.websocket import relay
from tools.web.http.addresses import host_of
from tools.web.http.client import Web, explained
from tools.web.http.errors import WebError
from tools.web.http.pacing import PAGE_FILES
from tools.web.http.transport import MAX_BYTES, Transport

MAX_BYTES_A_STEP = 2 * MAX_BYTES
_TLS_HANDSHAKE = b"\x16"
# These headers describe a single connection, or would let the browser bypass the proxy.
_NOT_PASSED_ON = {"connection", "proxy-connection", "keep-alive", "transfer-encoding", "host"}
_NOT_PASSED_ON |= {"content-length", "accept-encoding", "alt-svc"}
_FILE_KINDS = ("script", "style", "image", "font", "worker", "manifest", "audio", "video", "track")
# Like scripts/setup.js, open the shadow trees that a page declares, so that we can read them.
_CLOSED_TREE = re.compile(rb"(?i)(<template\b[^<>]{0,200}\bshadowrootmode=[\"']?)closed")
_FILE_PATH = re.compile(r"\.(?:m?js|css|woff2?|ttf|map)$")


class Proxy(ThreadingTCPServer):
    """The proxy for one attempt at a question. It listens on localhost."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, web: Web, tls: ssl.SSLContext) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.tls = tls
        self.failures: dict[str, GaiaError] = {}
        """Why a request of this step failed, by its address."""
        self.json_sizes: dict[str, int] = {}
        """The size of each JSON reply in this step, keyed by a URL that `visit_page` can fetch."""
        self.under_way: list[str] = []
        """The addresses that are being fetched, other than a page's scripts and pictures."""
        self._web = web
        self._pools = Transport(web.rules)
        self._bytes = 0
        self._closed = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def start_step(self) -> None:
        self.failures, self.json_sizes, self._bytes = {}, {}, 0

    def close(self) -> None:
        self._closed.set()
        self.shutdown()
        self.server_close()
        self._pools.close()

    def forward(self, request: PreparedRequest, *, is_page_file: bool) -> Response:
        """Send one request. The browser follows a redirect itself, through this proxy again."""
        rules = replace(self._web.rules, check=self.count)
        if is_page_file or request.method != "GET":
            rules = replace(rules, tries=1)
        if is_page_file:
            rules = replace(rules, rates={"*": PAGE_FILES})
        request.headers["User-Agent"] = (
            f"{request.headers.get('User-Agent')!s} {self._web.user_agent}"
        )
        with explained(host_of(str(request.url))):
            response = Transport(rules, pools_of=self._pools).send(request)
        self.count(0 if response.status_code == 101 else len(response.content))
        is_json = "json" in response.headers.get("Content-Type", "")
        if is_json and response.status_code == 200 and request.method == "GET" and not is_page_file:
            self.json_sizes[str(request.url)] = len(response.content)
        return response

    def count(self, size: int = 0) -> None:
        """Add to this step's byte count. Raise if it is over the limit, or the proxy is closed."""
        self._bytes += size
        if self._closed.is_set():
            raise WebError("The browser is closed.")
        if self._bytes > MAX_BYTES_A_STEP:
            raise WebError(f"The page has loaded over {MAX_BYTES_A_STEP >> 20} MB in one step.")

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Ignore errors, because a browser drops its connections whenever it leaves a page."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Proxy
    _origin = ""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("do_"):  # Every method but CONNECT.
            return self._answer
        raise AttributeError(name)

    def do_CONNECT(self) -> None:
        """Accept the tunnel without contacting the site. Its requests are handled as usual."""
        self.send_response_only(200)
        self.end_headers()
        if self.connection.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
            self._origin = f"https://{self.path.removesuffix(':443')}"
            self.request = self.server.tls.wrap_socket(self.connection, server_side=True)
            self.setup()
        else:
            self._origin = f"http://{self.path.removesuffix(':80')}"
        self.close_connection = False

    def _answer(self) -> None:
        url = self._origin + self.path
        is_page = self.headers.get("Accept", "").startswith("text/html")
        under_way = [] if (is_page_file := self._is_page_file()) else self.server.under_way
        under_way.append(url)
        try:
            response = self.server.forward(self._request(url), is_page_file=is_page_file)
        except GaiaError as error:
            self.server.failures[url] = error
            self.close_connection = True
            # Status 204 (No Content) makes the browser stay on its current page.
            self._reply(204 if is_page else 502, [("Connection", "close")], b"")
            return
        finally:
            under_way.remove(url)
        headers = list(response.raw.headers.items())
        if response.status_code == 101:
            self.close_connection = True
            self._reply(101, headers, None)
            with response, suppress(GaiaError):
                relay(self.connection, response, self.server.count)
            return
        dropped = set(_NOT_PASSED_ON)
        if response.headers.get("Content-Encoding", "").lower() in response.raw.CONTENT_DECODERS:
            dropped.add("content-encoding")
        added = []
        # Make a PDF a download, because we cannot read text from Chromium's PDF viewer.
        if is_page and response.content.startswith(b"%PDF-"):
            dropped.add("content-disposition")
            name = response.headers.get("Content-Disposition", "").partition(";")[2]
            added = [("Content-Disposition", f"attachment;{name}")]
        headers = [(name, value) for name, value in headers if name.lower() not in dropped]
        is_html = is_page and "html" in response.headers.get("Content-Type", "")
        body = _CLOSED_TREE.sub(rb"\1open", response.content) if is_html else response.content
        self._reply(response.status_code, headers + added, body)

    def _request(self, url: str) -> PreparedRequest:
        size = int(self.headers.get("Content-Length", 0))
        self.server.count(size)
        headers = {k: v for k, v in self.headers.items() if k.lower() not in _NOT_PASSED_ON}
        headers["Accept-Encoding"] = "gzip, deflate"
        if "Upgrade" in headers:
            headers["Connection"] = "Upgrade"
        with explained(url[:100]):
            return Request(self.command, url, headers, data=self.rfile.read(size)).prepare()

    def _is_page_file(self) -> bool:
        """Whether the request is for a script, style, picture or similar part of a page.

        Chromium sends Sec-Fetch-Dest only over HTTPS, so otherwise guess from the path and Accept.
        """
        if kind := self.headers.get("Sec-Fetch-Dest"):
            return kind in _FILE_KINDS
        is_named_so = bool(_FILE_PATH.search(urlsplit(self.path).path))
        return is_named_so or self.headers.get("Accept", "").startswith(("image/", "text/css"))

    def _reply(self, status: int, headers: list[tuple[str, str]], body: bytes | None) -> None:
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        if body is not None:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body or b"")

    def finish(self) -> None:
        super().finish()
        self.connection.close()

    def log_message(self, *args: Any) -> None:
        pass
