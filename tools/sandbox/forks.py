"""Start a confined child as a fork of a process that has already imported what it needs.

child/fork_server.py is that process. There is one for each script and preload, so what a child
starts with never depends on the tasks before it.
"""

import atexit
import json
import os
import socket
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from tools.sandbox.channel import POLL_SECONDS, start_process
from tools.sandbox.confine import CHILD_FOLDER, bare_environment

START_TIMEOUT = 60
_KILLED = -9
_servers: dict[tuple[Path, str], "_Server"] = {}
_lock = threading.Lock()


class Fork:
    """The part of `Popen` that a `Channel` uses. Raises `OSError` if no child could be forked.

    `check` is called while the server starts, and may raise to stop the wait.
    """

    def __init__(
        self,
        script: Path,
        preload: str,
        folder: Path,
        policy: dict[str, Any],
        check: Callable[[], None],
    ) -> None:
        start = {"folder": str(folder), "environment": bare_environment(folder), "policy": policy}
        stdin, self.stdin = _pipe()
        self.stdout, stdout = _pipe()
        self.stderr, stderr = _pipe()
        self._report, report = _socket_pair()
        weakref.finalize(self, self._report.close).atexit = False
        try:
            with stdin, stdout, stderr, report:
                self._report.send(json.dumps(start).encode())
                ends = (stdin, stdout, stderr, report)
                _request_fork(script, preload, [end.fileno() for end in ends])
            self.pid = self._receive_pid(check)
        except BaseException:
            for pipe in (self.stdin, self.stdout, self.stderr):
                pipe.close()
            raise

    def poll(self) -> int | None:
        return self.wait() if wait([self._report], 0) else None

    def wait(self) -> int:
        """The status is left in the socket, so that every thread that waits gets it."""
        message = self._report.recv(64, socket.MSG_PEEK)
        # There is no message if the server was killed. The channel then kills the child too.
        return int(json.loads(message)["status"]) if message else _KILLED

    def _receive_pid(self, check: Callable[[], None]) -> int:
        deadline = time.monotonic() + START_TIMEOUT
        while not wait([self._report], POLL_SECONDS):
            check()
            if time.monotonic() > deadline:
                raise ChildProcessError("The fork server does not answer.")
        if "pid" not in (message := json.loads(self._report.recv(64) or "{}")):
            raise ChildProcessError("The fork server started no child.")
        return int(message["pid"])


class _Server:
    def __init__(self, script: Path, preload: str) -> None:
        self.socket, theirs = _socket_pair()
        server = CHILD_FOLDER / "fork_server.py"
        with theirs:
            self.process = start_process(
                [sys.executable, "-P", str(server), str(script), preload],
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=os.sep,
                env=bare_environment(Path(os.devnull)),
            )

    def close(self) -> None:
        self.socket.close()
        self.process.kill()
        self.process.wait()


def _request_fork(script: Path, preload: str, descriptors: list[int]) -> None:
    with _lock:
        if (server := _servers.get((script, preload))) and server.process.poll() is not None:
            server.close()
            server = None
        server = _servers[script, preload] = server or _Server(script, preload)
    if sys.platform == "linux":
        socket.send_fds(server.socket, [b"."], descriptors)


@atexit.register
def close_servers() -> None:
    """End the servers now. Without this, they end a moment after this process."""
    with _lock:
        while _servers:
            _servers.popitem()[1].close()


def _pipe() -> tuple[Any, Any]:
    read, write = os.pipe()
    return os.fdopen(read, "rb"), os.fdopen(write, "wb")


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    pair = socket.socketpair(type=socket.SOCK_SEQPACKET)
    for end in pair:
        end.settimeout(None)  # A program may have set a default.
    return pair
