"""The child's end of its pipes, which all threads of the generated code share.

The sandbox loads this file by its path, so it imports only the standard library.
"""

import _thread
import itertools
import os
import pickle
import queue
import sys
import threading
import time
import traceback
from typing import Any

PATIENCE = 2  # The seconds that a replay waits for a call that came first last time.
MAX_WAIT, MAX_WAIT_IN_STEP = 0.25, 2
# The functions in which a thread waits for a reply, for another thread, or for a pool's next job.
_IDLE = {"ask", "wait", "join", "_wait_for_tstate_lock", "select", "worker", "_worker"}
_IDLE |= {"_handle_tasks", "_handle_results"}


class Parent:
    """The pipes to the parent, which answers tool calls only during a step, and in any order."""

    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
        self._pid = os.getpid()
        self._numbers = itertools.count()
        self._waiting: dict[int, queue.SimpleQueue[Any]] = {}
        self._reading = threading.Lock()
        self._changed = threading.Condition()
        self._in_step = False
        self._under_way = 0
        self._waited = 0.0
        self._order: list[int] = []
        self._expected: list[int] = []
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._disconnect)

    @property
    def forked(self) -> bool:
        """Whether this is a process that the generated code forked."""
        return os.getpid() != self._pid

    def send(self, line: str) -> None:
        print(line, file=self._replies, flush=True)

    def begin_step(self, order: list[int]) -> None:
        """`order` is what `end_step` returned when this step first ran, if this is a replay."""
        with self._changed:
            self._in_step, self._order, self._expected = True, [], order[::-1]
            self._waited = 0
            self._changed.notify_all()

    def end_step(self) -> list[int]:
        """Wait for the calls under way. A thread that calls later waits for the next step.

        Return the order in which threads got their replies.
        """
        with self._changed:
            self._in_step, self._expected = False, []
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self._under_way)
            return list(self._order)

    def ask(self, call: str) -> Any:
        """Send a tool call, which is a JSON object, and return its reply.

        A separate thread does the exchange. Otherwise an exception from a signal handler, such as
        a `signal.alarm` timeout, would leave a reply in the pipe.
        """
        number = next(self._numbers)
        reply = self._waiting[number] = queue.SimpleQueue[Any]()
        # `_thread` hides this thread from generated code that joins all threads.
        _thread.start_new_thread(self._exchange, (f'{{"number": {number}, {call[1:]}',))
        return reply.get()

    def take_turn(self, checksum: int) -> None:
        """Let threads go on one by one after their calls, and in a replay in the same order."""
        with self._changed:
            while checksum in self._expected and self._expected[-1] != checksum:
                if not self._changed.wait(PATIENCE) and not self._under_way:
                    self._expected = []  # The code has taken another course.
                    self._changed.notify_all()
            self._let_others_finish()
            if self._expected[-1:] == [checksum]:
                self._expected.pop()
                self._changed.notify_all()
            self._order.append(checksum)

    def _let_others_finish(self) -> None:
        """Wait briefly for threads that still work on their results, so that none is overtaken."""
        until = time.monotonic() + MAX_WAIT
        while self._waited < MAX_WAIT_IN_STEP and _others_are_busy():
            if (now := time.monotonic()) > until:
                return
            self._changed.wait(0.001)
            self._waited += time.monotonic() - now

    def _exchange(self, line: str) -> None:
        """Send one call, and pass one reply, perhaps to another call, to the thread it is for."""
        with self._changed:
            self._changed.wait_for(lambda: self._in_step)
            self._under_way += 1
            self.send(line)
        with self._reading:
            reply = pickle.load(self.requests)
        self._waiting.pop(reply["number"]).put(reply)
        with self._changed:
            self._under_way -= 1
            self._changed.notify_all()

    def _disconnect(self) -> None:
        """Close a fork's copy of the pipes, which would hide the child's death from the parent."""
        null = os.open(os.devnull, os.O_RDWR)
        for pipe in (self.requests, self._replies):
            os.dup2(null, pipe.fileno(), inheritable=False)
        os.close(null)


def _others_are_busy() -> bool:
    frames = sys._current_frames()
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and (frame := frames.get(thread.ident or 0)):
            names = [caller.f_code.co_name for caller, _ in traceback.walk_stack(frame)]
            if names[0] not in _IDLE or "start" in names[:3]:  # `Thread.start` waits only briefly.
                return True
    return False
