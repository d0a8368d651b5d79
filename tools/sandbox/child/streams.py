"""Standard output and error for generated code, which may wrap, detach or close them.

The sandbox loads this file by its path, so it imports only the standard library.
"""

import contextlib
import io
import os
import sys
from typing import Any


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


def flush_streams() -> None:
    for name in ("__stdout__", "stdout", "__stderr__", "stderr"):
        with contextlib.suppress(Exception):  # The code may have put anything there.
            getattr(sys, name).flush()
