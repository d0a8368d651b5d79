"""The harness's end of the connection to someone else's agent, in a child process or a thread."""

import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from eval.base.user_code import UserCode
from eval.external.host import serve, watch
from eval.external.host.parent import Message, Parent
from tools.base.errors import InputError
from tools.sandbox import plain
from tools.sandbox.process import end_with_this_process

_SCRIPT = Path(serve.__file__).with_name("main.py")
_POLL_SECONDS = 0.1
_PRINTED_BYTES = 20_000  # How much of the end of what an agent prints is kept.
_MAX_OUTPUT_BYTES = 10_000_000


class Connection:
    def __init__(self) -> None:
        self._inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self.secrets: list[str] = []
        """The keys in the agent's environment. They are masked in its messages and its output."""

    def receive(self, check: Callable[[], object]) -> Message:
        """Wait for the next message. `check` may raise to end the wait."""
        while True:
            check()
            self._limit_output()
            with suppress(queue.Empty):
                return dict(self._hidden(self._inbox.get(timeout=_POLL_SECONDS)))

    def send(self, message: Message) -> None:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def printed(self) -> str:
        """What the agent has printed since this was last called."""
        return ""

    def _limit_output(self) -> None:
        pass

    def _hidden(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._hidden(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(self._hidden, value))
        for secret in self.secrets if isinstance(value, str) else ():
            value = value.replace(secret, "***")
        return value


class AgentProcess(Connection):
    """An agent in a child process, which ends with its children on `close` or when we exit."""

    def __init__(self, code: UserCode, python: str | None, settings: dict[str, str]) -> None:
        super().__init__()
        setup = {
            "module": code.module,
            "name": code.name,
            "file": code.file and str(code.file),
            "folders": list(map(str, code.folders)),
            "packages": code.packages(),
            "plain": plain.__file__,
        }
        command = [_interpreter(python), "-u", str(_SCRIPT)]
        self._output = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._output,
                env=os.environ | settings | {"PYTHONIOENCODING": "utf-8:replace"},
                start_new_session=True,  # Its own process group, which Ctrl-C does not reach.
            )
        except OSError as error:
            self._output.close()
            raise InputError(f"Cannot start {command[0]}: {error.strerror}.") from error
        self._kill = end_with_this_process(self._process.pid)
        self._stdin = cast(IO[bytes], self._process.stdin)
        self._reader_is_done = threading.Event()
        threading.Thread(target=self._read, daemon=True).start()
        self.send(setup)

    def receive(self, check: Callable[[], object]) -> Message:
        def check_both() -> None:
            check()
            # Poll the process, since a child that it forked may keep the pipe open after it ends.
            if (status := self._process.poll()) is not None and self._inbox.empty():
                self._reader_is_done.wait(1)
                how = f"signal {-status}" if status < 0 else f"exit status {status}"
                self._inbox.put({"kind": "ended", "error": f"Its process ended with {how}."})

        return super().receive(check_both)

    def send(self, message: Message) -> None:
        with suppress(OSError):  # `receive` reports that the process has ended.
            self._stdin.write(json.dumps(message).encode() + b"\n")
            self._stdin.flush()

    def close(self) -> None:
        if not self._output.closed:
            self._kill()
            self._process.wait()
            self._output.close()
            with suppress(OSError):
                self._stdin.close()

    def printed(self) -> str:
        self._output.seek(max(self._output.seek(0, os.SEEK_END) - _PRINTED_BYTES, 0))
        text = self._output.read(_PRINTED_BYTES).decode("utf-8", "replace")
        self._empty_output()
        return str(self._hidden(text.strip()))

    def _limit_output(self) -> None:
        if os.fstat(self._output.fileno()).st_size > _MAX_OUTPUT_BYTES:
            self._empty_output()

    def _empty_output(self) -> None:
        self._output.seek(0)
        self._output.truncate()

    def _read(self) -> None:
        with cast(IO[bytes], self._process.stdout) as lines:
            for line in lines:
                with suppress(ValueError):  # A wrapper script may print before Python starts.
                    if isinstance(message := json.loads(line), dict) and "kind" in message:
                        self._inbox.put(message)
        self._reader_is_done.set()


class AgentThread(Connection):
    """An agent object in a thread of this process. After `close`, its next model call fails."""

    def __init__(self, agent: Any) -> None:
        super().__init__()
        self._outbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._parent = Parent(self._inbox.put, self._take, plain.plain)
        arguments = (lambda: agent, self._parent)
        threading.Thread(target=serve.serve, args=arguments, daemon=True).start()

    def send(self, message: Message) -> None:
        self._outbox.put(message)

    def close(self) -> None:
        watch.forget(self._parent)
        self._outbox.put(None)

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
    found = next((str(each.absolute()) for each in places if each.is_file()), shutil.which(python))
    if not found:
        raise InputError(f"agent_python: {python} is neither a Python nor a virtual environment.")
    return found
