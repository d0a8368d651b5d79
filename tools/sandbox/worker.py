"""Call a function in a confined child, so that a parser's hang or crash fails only that call."""

import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tools.base.errors import InputError, MediaModelError, ReaderError
from tools.base.waiting import holding
from tools.sandbox.channel import ChildError
from tools.sandbox.confine import CHILD_FOLDER
from tools.sandbox.connection import Connection

TIMEOUT = 180
_PACKAGE = Path(__file__).parent.parent
_ERRORS = {error.__name__: error for error in (MediaModelError, ReaderError)}


class Worker:
    """The child starts at the first call, and again after one that had to be killed.

    The child is confined like generated code. So even a symbolic link that is swapped after
    `Workspace.resolve` has checked it cannot lead outside the sandbox. For `preload`, see
    `Connection`.
    """

    def __init__(
        self,
        folder: Path,
        check: Callable[[], None],
        readable: Sequence[Path] = (),
        preload: str = "",
    ) -> None:
        script, readable = CHILD_FOLDER / "worker.py", [_PACKAGE, *readable]
        self._connect = partial(Connection, script, folder, check, readable, preload=preload)
        self._child: Connection | None = None
        self._check, self._lock = check, threading.Lock()

    def call(self, function: Callable[..., Any], *args: Any, timeout: float = TIMEOUT) -> Any:
        """Run `function`, which must be in `tools` and return JSON. A bug raises `ReaderError`."""
        with holding(self._lock, self._check):  # The child serves one call at a time.
            self._child = self._child or self._connect()
            try:
                self._child.send((function, args))
                reply = self._child.receive(time.monotonic() + timeout)
            except BaseException as error:
                self.close()
                if isinstance(error, TimeoutError):
                    raise InputError(f"Reading was stopped after {timeout:g} seconds.") from None
                if isinstance(error, ChildError):
                    raise ReaderError(f"The reader failed on this file. {error}") from None
                raise
        if "error" in reply:
            raise _ERRORS.get(reply["type"], InputError)(reply["error"], reply["next_step"])
        return reply["value"]

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None
