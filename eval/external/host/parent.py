"""The agent's end of the connection to the harness."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]


class Parent:
    """`receive` returns None once the harness has closed the connection."""

    def __init__(
        self,
        send: Callable[[Message], object],
        receive: Callable[[], Message | None],
        plain: Callable[[Any], Any],
    ) -> None:
        self.receive = receive
        self.plain = plain
        """Turns an answer of any type into JSON's types."""
        self.turn = threading.RLock()
        """Held from a request to its reply, because an agent may have several threads."""
        self._send, self._sending = send, threading.Lock()

    def tell(self, kind: str, **content: Any) -> None:
        with self._sending:
            self._send({"kind": kind, **content})

    def ask(self, kind: str, **content: Any) -> Message:
        with self.turn:
            self.tell(kind, **content)
            if (reply := self.receive()) is None:
                raise SystemExit("The harness has stopped this task.")
            return reply
