"""Wait for a server, in a way that a deadline or a cancel can end."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from email.utils import parsedate_to_datetime
from typing import TypeVar

T = TypeVar("T")
Item = TypeVar("Item")

_POLL_SECONDS = 0.1


def within(seconds: float | None, request: Callable[[], T], check: Callable[[], None]) -> T:
    """The result of `request`, or `TimeoutError`. `check` may raise to end the wait.

    `request` runs in another thread. An HTTP client's timeout applies to each read, so it never
    stops a reply that keeps arriving very slowly.
    """
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(request())
        except Exception as error:
            outcome.set_exception(error)

    check()
    started = time.monotonic()
    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=_POLL_SECONDS).done:
        check()
        if seconds is not None and time.monotonic() - started > seconds:
            raise TimeoutError
    return outcome.result()


def map_at_once(function: Callable[[Item], T], items: Sequence[Item], most: int = 8) -> list[T]:
    """Like `map`, in up to `most` threads. After an error, no further item is started."""
    if len(items) <= 1:
        return list(map(function, items))
    context = copy_context()  # It holds the open tracing span.
    with ThreadPoolExecutor(most) as pool:
        return list(pool.map(lambda item: context.copy().run(function, item), items))


def pause(seconds: float, check: Callable[[], None]) -> None:
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        check()
        time.sleep(min(left, _POLL_SECONDS))


@contextmanager
def holding(lock: "threading.Lock", check: Callable[[], None]) -> Iterator[None]:
    """Like `with lock`, but `check` may raise to end the wait for it."""
    check()
    while not lock.acquire(timeout=_POLL_SECONDS):
        check()
    try:
        yield
    finally:
        lock.release()


def retry_after(header: str | None) -> float:
    """The seconds to wait, from a `Retry-After` header that holds seconds or an HTTP date."""
    if not header:
        return 0
    if header.replace(".", "", 1).isdecimal():
        return float(header)
    try:
        return parsedate_to_datetime(header).timestamp() - time.time()
    except ValueError:
        return 0
