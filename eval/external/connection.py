"""The harness's end of the connection to someone else's agent, in a child process or a thread."""

import os
import queue
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from eval.base.user_code import UserCode
from eval.external.host import serve, watch
from eval.external.host.parent import Message, Parent
from tools.base.errors import InputError
from tools.base.masking import mask_secrets
from tools.sandbox import plain
from tools.sandbox.channel import POLL_SECONDS, Channel, ChildError, start_process

_SCRIPT = Path(serve.__file__).with_name("main.py")
_PRINTED_BYTES = 20_000  # How much of the end of what an agent prints is kept.
_MAX_OUTPUT_BYTES = 10_000_000


class AgentConnection:
    def __init__(self) -> None:
        self.secrets: list[str] = []
        """They are masked in the agent's messages and its output."""

    def receive(self, check: Callable[[], object]) -> Message:
        """Wait for the next message. `check` may raise to end the wait."""
        message = self._next(check)
        self.secrets += message.pop("secrets", [])
        return mask_secrets(message, self.secrets) | {"kind": message["kind"]}

    def send(self, message: Message) -> None:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def printed(self) -> str:
        """What the agent has printed since this was last called."""
        return ""

    def _next(self, check: Callable[[], object]) -> Message:
        raise NotImplementedError


class AgentProcess(AgentConnection):
    """An agent in a child process, which ends with its children on `close` or when we exit."""

    def __init__(
        self, code: UserCode, python: str | None, variables: dict[str, str], hidden: Sequence[Path]
    ) -> None:
        super().__init__()
        setup = {
            "module": code.module,
            "name": code.name,
            "file": code.file and str(code.file),
            "folders": list(map(str, code.folders)),
            "packages": code.packages(),
            "hidden": list(map(str, hidden)),
            "plain": plain.__file__,
        }
        command = [_interpreter(python), "-u", str(_SCRIPT)]
        self._output = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        try:
            self._channel = Channel(start_process(command, stderr=self._output, env=variables))
        except OSError as error:
            self._output.close()
            raise InputError(f"Cannot start {command[0]}: {error.strerror}.") from error
        self.send(setup)

    def send(self, message: Message) -> None:
        self._channel.send(message)

    def close(self) -> None:
        self._channel.close()
        self._output.close()

    def printed(self) -> str:
        # Read more than is kept, or the cut could leave half of a secret that is not recognised.
        self._output.seek(max(self._output.seek(0, os.SEEK_END) - 2 * _PRINTED_BYTES, 0))
        output = self._output.read(2 * _PRINTED_BYTES).decode("utf-8", "replace")
        self._empty_output()
        kept = mask_secrets(output, self.secrets).encode()[-_PRINTED_BYTES:]
        return kept.decode("utf-8", "replace").strip()

    def _next(self, check: Callable[[], object]) -> Message:
        def check_and_limit_output() -> None:
            check()
            if os.fstat(self._output.fileno()).st_size > _MAX_OUTPUT_BYTES:
                self._empty_output()

        try:
            while "kind" not in (message := self._channel.receive(check_and_limit_output)):
                pass  # A wrapper script printed it.
        except ChildError as error:
            return {"kind": "ended", "error": str(error)}
        return message

    def _empty_output(self) -> None:
        self._output.seek(0)
        self._output.truncate()


class AgentThread(AgentConnection):
    """An agent object in a thread of this process. After `close`, its next model call fails."""

    def __init__(self, agent: Any) -> None:
        super().__init__()
        self._inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._parent = Parent(self._inbox.put, self._take, plain.plain)
        arguments = (lambda: (agent, None), self._parent)
        threading.Thread(target=serve.serve, args=arguments, daemon=True).start()

    def send(self, message: Message) -> None:
        self._outbox.put(message)

    def close(self) -> None:
        watch.forget(self._parent)
        self._outbox.put(None)

    def _next(self, check: Callable[[], object]) -> Message:
        while True:
            check()
            with suppress(queue.Empty):
                return self._inbox.get(timeout=POLL_SECONDS)

    def _take(self) -> Message | None:
        if (message := self._outbox.get()) is None:
            # Put None back, so that later reads also find the connection closed.
            self._outbox.put(None)
        return message


def _interpreter(python: str | None) -> str:
    """Find the Python to run. Do not resolve links, which lead out of a virtual environment."""
    if not python:
        return sys.executable
    path = Path(python).expanduser()
    places = (path / "bin/python", path / "Scripts/python.exe", path / "python.exe", path)
    found = next(
        (str(place.absolute()) for place in places if place.is_file()), shutil.which(python)
    )
    if not found:
        raise InputError(f"agent_python: {python} is neither a Python nor a virtual environment.")
    return found
