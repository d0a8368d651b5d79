"""Collect what a child prints, in bounded memory."""

import secrets
import threading
from io import BufferedReader
from typing import IO, cast

KEPT_BYTES = 200_000  # Kept from each end of the output. Far more than a model is shown.


class Output:
    """Drains a pipe in a thread, so that the child never blocks on a print."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self.marker = secrets.token_hex(16).encode()
        self._data = bytearray()
        self._closed = False
        self._changed = threading.Condition()
        threading.Thread(target=self._drain, args=(pipe,), daemon=True).start()

    def take(self) -> str:
        """The output up to the step's marker, or up to the child's exit."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self.marker in self._data, timeout=1)
            printed, _, self._data = self._data.partition(self.marker)
        return printed.decode("utf-8", "replace").replace("\r\n", "\n")

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := cast(BufferedReader, pipe).read1():
                with self._changed:
                    self._data += chunk
                    del self._data[KEPT_BYTES:-KEPT_BYTES]
                    self._changed.notify()
        with self._changed:
            self._closed = True
            self._changed.notify()
