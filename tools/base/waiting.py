"""Waiting for a server: never past a deadline, and never deaf to a cancel."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from email.utils import parsedate_to_datetime
from typing import TypeVar

T = TypeVar("T")

_GLANCE = 0.1


def within(seconds: float | None, request: Callable[[], T], check: Callable[[], None]) -> T:
    """The result of `request`, or `TimeoutError`. `check` may raise to end the wait.

    It runs in another thread, since HTTP clients time each read, and a dripping reply never ends.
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
    while not wait([outcome], timeout=_GLANCE).done:
        check()
        if seconds is not None and time.monotonic() - started > seconds:
            raise TimeoutError
    return outcome.result()


def pause(seconds: float, check: Callable[[], None]) -> None:
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        check()
        time.sleep(min(left, _GLANCE))


def retry_after(header: str | None) -> float:
    """`Retry-After` is a number of seconds or an HTTP date."""
    if not header:
        return 0
    if header.replace(".", "", 1).isdecimal():
        return float(header)
    try:
        return parsedate_to_datetime(header).timestamp() - time.time()
    except ValueError:
        return 0
