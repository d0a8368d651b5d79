"""Standard output and error for generated code, which may wrap, detach or close them.

The sandbox loads this file by its path, so it imports only the standard library.
"""

import contextlib
import io
import os
import sys
from typing import Any

_LONG, _HEAD, _MAX_WRITES = 1000, 80, 200
_long_writes: list[tuple[str, int]] = []


class _Bytes(io.FileIO):
    """A stream that ignores `close`, which wrappers call when they are garbage-collected."""

    def __init__(self, pipe: int, number: int) -> None:
        super().__init__(pipe, "w", closefd=False)
        self._number = number

    def fileno(self) -> int:
        return self._number  # Code may close this descriptor, so it is never the pipe's own.

    def close(self) -> None:
        pass


class _Text(io.TextIOWrapper):
    def write(self, text: str) -> int:
        written = super().write(text)
        if written >= _LONG and len(_long_writes) < _MAX_WRITES:
            # The parent reads each line ending as one character.
            _long_writes.append((text[:_HEAD].replace("\r\n", "\n"), written - text.count("\r\n")))
        return written

    def detach(self) -> Any:
        """Stay usable, since a logging handler or a variable may still hold this stream."""
        self.flush()
        return self.buffer


def reset_streams(pipe: int) -> None:
    """Flush the present streams, and replace them with new ones that write to `pipe`."""
    flush_streams()
    for name, number in (("stdout", 1), ("stderr", 2)):
        stream = _Text(_Bytes(pipe, number), "utf-8", "backslashreplace", "\n", line_buffering=True)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
        os.dup2(pipe, number)  # Do this last: dropping the old stream may close the descriptor.


def take_long_writes() -> list[tuple[str, int]]:
    """The start and the length of each long text that was printed since the last call."""
    taken, _long_writes[:] = list(_long_writes), []
    return taken


def flush_streams() -> None:
    for name in ("__stdout__", "stdout", "__stderr__", "stderr"):
        with contextlib.suppress(Exception):  # The code may have put anything there.
            getattr(sys, name).flush()
