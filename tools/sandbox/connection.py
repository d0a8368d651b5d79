"""The channel to a confined child, with its limits and what it prints.

Messages to the child are pickles, and messages from it are only ever JSON.
"""

import contextlib
import pickle
import secrets
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from io import BufferedReader
from pathlib import Path
from typing import cast

import psutil

from tools.sandbox.channel import POLL_SECONDS, Channel, ChildError, Message, Process, start_process
from tools.sandbox.confine import (
    MAX_MEMORY,
    MAX_PROCESSES,
    bare_environment,
    confined_command,
    policy_for,
    sandbox_level,
)
from tools.sandbox.forks import Fork

KEPT_BYTES = 4 * 2**20  # Kept from each end of the output.


class Connection:
    """Runs `script` in `folder`, confined to that folder, Python's own files and `readable`.

    `check` is called while waiting, and may raise to stop the wait. For `may_audit`, see
    `confined_command`. With `preload`, the child may be a fork of a process that has run this
    code, and then the script's `main` is called. The code must hold nothing of a task.
    """

    def __init__(
        self,
        script: Path,
        folder: Path,
        check: Callable[[], None],
        readable: Sequence[Path] = (),
        *,
        may_audit: bool = True,
        preload: str | None = None,
    ) -> None:
        process: Process | None = None
        # Other levels need a new process: `sandbox-exec` starts one, and the audit hook must see
        # every import. It is also the way to learn why a fork failed.
        if preload is not None and sandbox_level() == "full":
            with contextlib.suppress(OSError):
                process = Fork(script, preload, folder, policy_for(script, folder, readable), check)
        process = process or start_process(
            confined_command(script, folder, readable, may_audit=may_audit),
            stderr=subprocess.PIPE,
            cwd=folder,
            env=bare_environment(folder),
        )
        self._channel = Channel(process, pickle.dumps)
        self._check = check
        self._measured = time.monotonic()
        self.send, self.close = self._channel.send, self._channel.close
        self.output = Output(cast(BufferedReader, process.stderr))

    def receive(self, deadline: float) -> Message:
        """The next message. Raises `TimeoutError` at `deadline`, on the monotonic clock."""

        def check() -> None:
            self._check()
            if time.monotonic() > deadline:
                raise TimeoutError
            if time.monotonic() - self._measured >= POLL_SECONDS:
                self.enforce_limits()

        return self._channel.receive(check)

    def enforce_limits(self) -> None:
        """Limit the child's processes in total. The kernel limits each alone, and only on Linux."""
        self._measured = time.monotonic()
        with contextlib.suppress(psutil.Error):
            child = psutil.Process(self._channel.process.pid)
            processes = [child, *_descendants(child)]
            if len(processes) > MAX_PROCESSES:
                raise ChildError(f"It was stopped for starting over {MAX_PROCESSES} processes.")
            if sum(process.memory_info().rss for process in processes) > MAX_MEMORY:
                raise ChildError(f"It was stopped for using over {MAX_MEMORY >> 30} GB of memory.")


def _descendants(process: psutil.Process) -> list[psutil.Process]:
    """psutil reads every process on the computer, so first ask Linux whether there is any child."""
    with contextlib.suppress(OSError):
        threads = Path(f"/proc/{process.pid}/task").iterdir()
        if not any((thread / "children").read_bytes() for thread in threads):
            return []
    return process.children(recursive=True)


class Output:
    """Drains a pipe in a thread, so that the child never blocks on a print."""

    def __init__(self, pipe: BufferedReader) -> None:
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

    def _drain(self, pipe: BufferedReader) -> None:
        with pipe:
            while chunk := pipe.read1():
                with self._changed:
                    self._data += chunk
                    if len(self._data) > 3 * KEPT_BYTES:
                        del self._data[KEPT_BYTES:-KEPT_BYTES]
                    self._changed.notify()
        with self._changed:
            self._closed = True
            self._changed.notify()
