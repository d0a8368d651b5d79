"""Run one step's tool calls, several at a time if its threads ask, and keep the step's time."""

import threading
import time
from collections.abc import Callable
from contextvars import copy_context

from tools.sandbox.channel import POLL_SECONDS, Message

MAX_THREADS = 16


class StepCalls:
    """`seconds` is the code's time limit. Time in which any tool is at work does not count."""

    def __init__(self, seconds: float, send: Callable[[Message], None]) -> None:
        self._send = send
        self._deadline = time.monotonic() + seconds
        self._busy_since = 0.0
        self._under_way = 0
        self._changed = threading.Condition()
        self._fatal: BaseException | None = None

    def check(self) -> None:
        """Raise what a call in another thread raised, or `TimeoutError` if the time is up."""
        with self._changed:
            if self._fatal:
                raise self._fatal
            if not self._under_way and time.monotonic() > self._deadline:
                raise TimeoutError

    def run(self, call: Callable[[], Message]) -> None:
        """Make the call in this thread, and send its reply."""
        self._begin()
        self._finish(call)

    def start(self, call: Callable[[], Message], check: Callable[[], None]) -> None:
        """Make the call in a new thread. `check` may raise to end the wait for a free one."""

        def finish() -> None:
            try:
                self._finish(call)
            except BaseException as error:
                self._fatal = error

        self.wait(check, MAX_THREADS - 1)
        self._begin()
        # A daemon, so that Ctrl-C need not wait for a slow page.
        threading.Thread(target=copy_context().run, args=(finish,), daemon=True).start()

    def wait(self, check: Callable[[], None], at_most: int = 0) -> None:
        """Wait until at most so many calls are under way."""
        with self._changed:
            while not self._changed.wait_for(lambda: self._under_way <= at_most, POLL_SECONDS):
                check()

    def _begin(self) -> None:
        with self._changed:
            if not self._under_way:
                self._busy_since = time.monotonic()
            self._under_way += 1

    def _finish(self, call: Callable[[], Message]) -> None:
        try:
            reply = call()
        finally:
            with self._changed:
                self._under_way -= 1
                if not self._under_way:
                    self._deadline += time.monotonic() - self._busy_since
                self._changed.notify_all()
        self._send(reply)
