"""A Python child process that can be killed with its descendants, and never outlives its parent."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, cast

from tools.sandbox.confine import bare_environment, confined_command


class ChildProcess:
    """Runs `script` in `folder`, confined to that folder, Python's own files and `readable`."""

    def __init__(self, script: Path, folder: Path, readable: Sequence[Path] = ()) -> None:
        self._process = subprocess.Popen(
            confined_command(script, folder, readable),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=bare_environment(folder),
            start_new_session=True,  # Its own process group, which Ctrl-C does not reach.
        )
        self.pid = self._process.pid
        self.stdin = cast(IO[bytes], self._process.stdin)
        self.stdout = cast(IO[bytes], self._process.stdout)
        self.stderr = cast(IO[bytes], self._process.stderr)
        self._kill_all = end_with_this_process(self._process.pid)

    def kill(self) -> int:
        """End the child and its descendants, and return its exit status."""
        if self._process.returncode is None:
            self._kill_all()
            with contextlib.suppress(OSError):
                self.stdin.close()
        return self._process.wait()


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
