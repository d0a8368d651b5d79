"""The child's end of its pipes, which all threads of the generated code share.

The sandbox loads this file by its path, so it imports only the standard library.
"""

import _thread
import os
import pickle
import queue
import sys
import threading
from typing import Any


class Parent:
    """The pipes to the parent, which answers one tool call at a time, and only during a step."""

    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
        self._pid = os.getpid()
        self._in_step = threading.Event()
        self._turn = threading.Lock()
        self._turn.acquire()
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._disconnect)

    @property
    def forked(self) -> bool:
        """Whether this is a process that the generated code forked."""
        return os.getpid() != self._pid

    def send(self, line: str) -> None:
        print(line, file=self._replies, flush=True)

    def begin_step(self) -> None:
        self._turn.release()
        self._in_step.set()

    def end_step(self) -> None:
        """Wait for the call under way. A thread that calls later waits for the next step."""
        self._in_step.clear()
        self._turn.acquire()

    def ask(self, line: str) -> Any:
        """Send a tool call, and return its reply.

        A separate thread does the exchange. Otherwise an exception from a signal handler, such as
        a `signal.alarm` timeout, would leave this reply in the pipe for the next caller.
        """
        reply: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def exchange() -> None:
            self._in_step.wait()
            with self._turn:
                self.send(line)
                reply.put(pickle.load(self.requests))

        # `_thread` hides this thread from generated code that joins all threads.
        _thread.start_new_thread(exchange, ())
        return reply.get()

    def _disconnect(self) -> None:
        """Close a fork's copy of the pipes, which would hide the child's death from the parent."""
        null = os.open(os.devnull, os.O_RDWR)
        for pipe in (self.requests, self._replies):
            os.dup2(null, pipe.fileno(), inheritable=False)
        os.close(null)
