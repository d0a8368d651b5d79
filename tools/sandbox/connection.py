"""Messages to a confined child are pickles, and messages from it are only ever JSON."""

import contextlib
import json
import pickle
import queue
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

import psutil

from tools.base.errors import GaiaError
from tools.sandbox.confine import MAX_MEMORY, MAX_PROCESSES
from tools.sandbox.output import Output
from tools.sandbox.process import ChildProcess

MAX_MESSAGE_BYTES = 256 * 2**20
Message = dict[str, Any]


class ChildError(GaiaError):
    """The child died or exceeded a limit. It has been killed."""


class Connection:
    """A child and its pipes. Threads do the reading, since Windows cannot `select` on a pipe.

    `check` is called while waiting, and may raise to stop the wait.
    """

    def __init__(
        self, script: Path, folder: Path, check: Callable[[], None], readable: Sequence[Path] = ()
    ) -> None:
        self._process = ChildProcess(script, folder, readable)
        self._check = check
        self._lines: queue.Queue[bytes] = queue.Queue()
        self.output = Output(self._process.stderr)
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()

    def send(self, message: object) -> None:
        # If the child is dead, the next `receive` says so.
        with contextlib.suppress(OSError):
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()

    def receive(self, deadline: float) -> Message:
        """The next message. Raises `TimeoutError` at `deadline`, on the monotonic clock."""
        while (left := deadline - time.monotonic()) > 0:
            self._check()
            try:
                return self._decode(self._lines.get(timeout=min(left, 0.2)))
            except queue.Empty:
                self.enforce_limits()
        self.close()
        raise TimeoutError

    def enforce_limits(self) -> None:
        """Limit the child's processes in total. The kernel limits each alone, and only on Linux."""
        with contextlib.suppress(psutil.Error):
            child = psutil.Process(self._process.pid)
            processes = [child, *child.children(recursive=True)]
            if len(processes) > MAX_PROCESSES:
                self.close()
                raise ChildError(f"It was stopped for starting over {MAX_PROCESSES} processes.")
            if sum(each.memory_info().rss for each in processes) > MAX_MEMORY:
                self.close()
                raise ChildError(f"It was stopped for using over {MAX_MEMORY >> 30} GB of memory.")

    def close(self) -> int:
        return self._process.kill()

    def _decode(self, line: bytes) -> Message:
        try:
            return dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            status = self.close()
        if len(line) == MAX_MESSAGE_BYTES:
            raise ChildError(f"It sent a value of over {MAX_MESSAGE_BYTES >> 20} MB.")
        raise ChildError(f"The Python process died (exit status {status}).")

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while (line := pipe.readline(MAX_MESSAGE_BYTES)).endswith(b"\n"):
                self._lines.put(line)
        self._lines.put(line)
