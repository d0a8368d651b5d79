"""One HTTP request to a model's server, which is closed as soon as nobody waits for it."""

import json
import socket
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import httpx2

from agent.core.errors import CancelledError, check_cancelled
from agent.models.base.protocol import Completion, json_object
from agent.models.base.refusals import Meaning, RequestError
from tools.base.errors import root_cause
from tools.base.waiting import within

T = TypeVar("T")

MAX_REPLY = 8 * 2**20
"""In bytes for a plain reply, and in characters of text for a stream."""
CONNECT_TIMEOUT = 10
USAGE_TIMEOUT = 10
"""Seconds to wait for the counts of tokens, once the text is complete."""
# huggingface_hub raises the last of these in its offline mode.
_NEVER_CONNECTED = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, ConnectionError)


@dataclass
class Connection:
    """A client that one request at a time uses, so that its socket is that request's to shut."""

    client: httpx2.Client
    socket: Any = None
    is_busy: bool = False


class Connections:
    """Keeps connections open between requests, which saves a TLS handshake in each step."""

    def __init__(self, make_client: Callable[[], httpx2.Client]) -> None:
        self._make_client = make_client
        self._idle: list[Connection] = []
        weakref.finalize(self, _close_all, self._idle)

    @contextmanager
    def take(self) -> Iterator[Connection]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = Connection(self._make_client())
        try:
            yield connection
        finally:
            if connection.is_busy:
                connection.client.close()
            else:
                self._idle.append(connection)


class Exchange:
    """`timeout` bounds the whole request, and `silence` each pause once the reply has begun.

    The request runs in a thread. The caller's thread watches the clock and `cancel`, and shuts
    the socket when it gives up. That ends the thread, and tells the server to stop writing.
    """

    def __init__(
        self,
        connection: Connection,
        request: httpx2.Request,
        cancel: threading.Event,
        timeout: float,
        silence: float = float("inf"),
        follow_redirects: bool = True,
    ) -> None:
        self._connection, self._request, self._cancel = connection, request, cancel
        self._timeout, self._silence, self._follow_redirects = timeout, silence, follow_redirects
        self._response: httpx2.Response | None = None
        self._streamed: Completion | None = None
        self._body = bytearray()
        self._received, self._received_at = 0, time.monotonic()
        self._abandoned = self._is_done = False
        request.extensions["trace"] = self._note_socket
        request.extensions["timeout"] = httpx2.Timeout(
            timeout + 1, connect=CONNECT_TIMEOUT
        ).as_dict()

    def json(self) -> Any:
        return self._run(self._read_json)

    def completion(self, reply: Completion, *, stop_at_loop: bool = False) -> Completion:
        """Read the reply into `reply`, which keeps what had arrived if the request fails."""
        self._streamed = reply
        try:
            return self._run(partial(self._read_completion, reply, stop_at_loop=stop_at_loop))
        except (RequestError, CancelledError) as error:
            is_whole = self._is_done or reply.finish_reason not in (None, "error")
            if is_whole and isinstance(error, RequestError):
                return reply  # At most its usage is lost, which is not worth paying again.
            error.partial = reply
            raise

    def _run(self, read: Callable[[httpx2.Response], T]) -> T:
        self._connection.is_busy = True
        try:
            return within(self._timeout, lambda: self._send(read), self._check)
        except TimeoutError:
            problem = f"no complete reply within {self._timeout:g} s"
            meaning: Meaning = "too_slow" if self._streamed and self._streamed.size else "temporary"
            raise RequestError(None, problem, meaning=meaning) from None
        finally:
            self._abandoned = True
            self._shut_socket()

    def _check(self) -> None:
        check_cancelled(self._cancel)
        if self._is_done:
            raise RequestError(None, "the stream stayed open after its end")
        received = self._response.num_bytes_downloaded if self._response else 0
        reply, is_finished = self._streamed, self._streamed and self._streamed.finish_reason
        # A model may think for minutes before its first word, so that time is not silence.
        is_writing = reply and reply.size and not reply.may_pause
        if received != self._received or not (
            is_writing or is_finished or b"{" in self._body[:4096]
        ):
            self._received, self._received_at = received, time.monotonic()
        limit = min(self._silence, USAGE_TIMEOUT) if is_finished else self._silence
        if time.monotonic() - self._received_at > limit:
            raise RequestError(None, f"the reply stopped arriving for {limit:g} s")

    def _note_socket(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._keep_socket(details["return_value"])

    def _keep_socket(self, stream: Any) -> None:
        self._connection.socket = stream and stream.get_extra_info("socket")
        if self._abandoned:
            self._shut_socket()

    def _shut_socket(self) -> None:
        if self._connection.socket and self._connection.is_busy:
            with suppress(OSError):  # It is closed already.
                # Not the method of a TLS socket, which would turn encryption off under the thread.
                socket.socket.shutdown(self._connection.socket, socket.SHUT_RDWR)

    def _send(self, read: Callable[[httpx2.Response], T]) -> T:
        try:
            with closing(self._open()) as response:
                self._response = response
                self._keep_socket(response.extensions.get("network_stream"))
                if response.is_redirect:
                    problem = "the server redirects, and secret headers go only to its own address"
                    raise RequestError(response.status_code, problem, meaning="no_such_model")
                if not response.is_success:
                    wait = response.headers.get("Retry-After")
                    raise RequestError.of(response.status_code, self._read_json(response), wait)
                return read(response)
        except httpx2.SSEError:  # One event passed the limit.
            raise _too_large() from None
        except (httpx2.HTTPError, OSError) as error:
            raise connection_failure(error) from None
        finally:
            self._connection.is_busy = False

    def _open(self) -> httpx2.Response:
        """A server may close an idle connection just as it is used again, which is no failure."""
        client, before = self._connection.client, self._connection.socket
        send = partial(client.send, stream=True, follow_redirects=self._follow_redirects)
        try:
            return send(self._request)
        except (httpx2.RemoteProtocolError, httpx2.ReadError, httpx2.WriteError):
            if self._abandoned or not before or before is not self._connection.socket:
                raise
        return send(self._request)

    def _read_json(self, response: httpx2.Response) -> Any:
        """The reply's JSON, or else its text."""
        for piece in response.iter_bytes():
            self._body += piece
            if len(self._body) > MAX_REPLY:
                raise _too_large()
        text = self._body.decode("utf-8-sig", errors="replace")
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            is_page = text.lstrip().startswith("<")
            return f"{response.reason_phrase} (not JSON)" if is_page or not text else text

    def _read_completion(
        self, reply: Completion, response: httpx2.Response, *, stop_at_loop: bool
    ) -> Completion:
        if "text/event-stream" not in response.headers.get("Content-Type", "").lower():
            return reply.of(self._read_json(response))
        for event in httpx2.EventSource(response, max_event_size=MAX_REPLY):
            if self._is_done:
                continue  # Only a response that was read to its end leaves the connection open.
            if event.data.strip() == "[DONE]":
                self._is_done = bool(reply.finish_reason or reply.has_content)
                if self._is_done:
                    continue
                break
            try:
                chunk = json.loads(event.data or "{}")
            except (ValueError, RecursionError):
                if event.event == "message":  # Skipping it would leave a hole in the text.
                    raise RequestError(200, "the stream held a part that is not JSON") from None
                chunk = event.data
            if event.event == "error":
                raise RequestError.of(200, chunk)
            reply.add(json_object(chunk))
            if reply.size > MAX_REPLY:
                raise _too_large()
            if stop_at_loop and reply.is_looping:
                reply.finish_reason = "length"
                break
        if not (reply.finish_reason or self._is_done):
            raise RequestError(200, "the stream ended before the reply did")
        return reply


def connection_failure(error: Exception) -> RequestError:
    cause = root_cause(error)
    never_connected = isinstance(error, _NEVER_CONNECTED)
    meaning: Meaning = "unreachable" if never_connected else "temporary"
    return RequestError(None, str(cause) or type(cause).__name__, meaning=meaning)


def _close_all(connections: list[Connection]) -> None:
    for connection in connections:
        connection.client.close()


def _too_large() -> RequestError:
    problem = f"the reply passed the limit of {MAX_REPLY // 2**20} MB"
    return RequestError(200, problem, meaning="refused_request")
