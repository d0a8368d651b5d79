"""Exchange messages with a child process, which never outlives this one."""

import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import IO, Any, Protocol, cast

from tools.base.errors import GaiaError

MAX_MESSAGE_BYTES = 256 * 2**20
POLL_SECONDS = 0.2
Message = dict[str, Any]


class ChildError(GaiaError):
    """The child died or exceeded a limit."""


def json_line(message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"


def start_process(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Start `command` in a process group of its own, which Ctrl-C does not reach."""
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, start_new_session=True, **pipes | options)


class Process(Protocol):
    pid: int
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None
    stderr: IO[bytes] | None

    def poll(self) -> int | None: ...

    def wait(self) -> int: ...


class Channel:
    """Writes to the stdin of `process`, and reads a JSON object from each line of its stdout.

    The process must lead its group. `encode` turns a message for it into bytes.
    A thread does the reading, since Windows cannot `select` on a pipe.
    """

    def __init__(self, process: Process, encode: Callable[[Any], bytes] = json_line) -> None:
        self.process = process
        self._kill_all = end_with_this_process(self.process.pid)
        self._encode = encode
        self._stdin = cast(IO[bytes], self.process.stdin)
        self._sending = threading.Lock()
        self._is_closed = False
        self._inbox: queue.SimpleQueue[Message | ChildError] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def send(self, message: object) -> None:
        """Any thread may send. If the child has ended, the next `receive` says so."""
        data = self._encode(message)
        with self._sending, contextlib.suppress(OSError, ValueError):
            self._stdin.write(data)
            self._stdin.flush()

    def receive(self, check: Callable[[], object]) -> Message:
        """The next message, or `ChildError`. `check` may raise to end the wait."""
        while True:
            check()
            try:
                message = self._inbox.get(timeout=POLL_SECONDS)
            except queue.Empty:
                # Poll the process: one that it forked may keep the pipe open after it has ended.
                if self.process.poll() is not None:
                    self._reader.join(1)
                    self._inbox.put(self._ended())
                continue
            if isinstance(message, ChildError):
                raise message
            return message

    def close(self) -> None:
        """End the child and its descendants."""
        if not self._is_closed:
            self._is_closed = True
            self._kill_all()
            self.process.wait()
            with contextlib.suppress(OSError):
                self._stdin.close()

    def _read(self) -> None:
        with cast(IO[bytes], self.process.stdout) as pipe:
            while (line := pipe.readline(MAX_MESSAGE_BYTES)).endswith(b"\n"):
                # Other lines are skipped: a wrapper script may print before Python starts.
                with contextlib.suppress(ValueError, RecursionError):
                    if isinstance(message := json.loads(line), dict):
                        self._inbox.put(message)
        if len(line) == MAX_MESSAGE_BYTES:
            self._inbox.put(ChildError(f"It sent a value of over {MAX_MESSAGE_BYTES >> 20} MB."))
        else:
            self._inbox.put(self._ended())

    def _ended(self) -> ChildError:
        status = self.process.wait()
        how = f"signal {-status}" if status < 0 else f"exit status {status}"
        return ChildError(f"Its process ended with {how}.")


if sys.platform == "win32":
    import win32api
    import win32con
    import win32job

    def end_with_this_process(pid: int) -> Callable[[], None]:
        """Put `pid` in a job that Windows kills when we exit. Return a function to kill it now."""
        job = win32job.CreateJobObject(None, "")
        kind = win32job.JobObjectExtendedLimitInformation
        limits = win32job.QueryInformationJobObject(job, kind)
        limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        win32job.SetInformationJobObject(job, kind, limits)
        rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
        win32job.AssignProcessToJobObject(job, win32api.OpenProcess(rights, False, pid))
        return lambda: win32job.TerminateJobObject(job, 1)

else:

    def end_with_this_process(pid: int) -> Callable[[], None]:
        """Kill `pid`'s process group when we exit. Return a function to kill it now.

        A watchdog process reads a pipe that closes when this process ends, even by `kill -9`.
        A thread in the child could not do this: `9**9**9` never lets another thread run.
        """
        watchdog = subprocess.Popen(
            ["/bin/sh", "-c", f"read _; kill -s KILL -- -{pid}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={},
            start_new_session=True,
        )

        def kill_all() -> None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)
            watchdog.kill()
            watchdog.communicate()

        return kill_all
