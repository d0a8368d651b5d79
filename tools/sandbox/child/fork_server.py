"""Import what a script needs once, then run each of its children as a fork of this process.

Started by its path, as `fork_server.py SCRIPT PRELOAD`, with a socket as its stdin. A request is
four descriptors and no data: the child's three streams, and a socket for its policy, its id and
its exit status. Only the fork reads from them, so nothing of one task can be left for the next.
"""

import contextlib
import gc
import json
import os
import runpy
import select
import signal
import socket
import sys
from pathlib import Path

assert sys.platform == "linux"

jail = runpy.run_path(str(Path(__file__).with_name("jail.py")))


def serve() -> list[int]:
    """Fork for each request, and exit when the parent has gone. Returns only in a fork."""
    requests = socket.socket(fileno=os.dup(0))
    woken, wake = os.pipe2(os.O_NONBLOCK)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    reports: dict[int, int] = {}
    while True:
        if woken in select.select([woken, requests.fileno()], [], [])[0]:
            os.read(woken, 4096)
            report_exits(reports)
            continue
        _, descriptors, _, _ = socket.recv_fds(requests, 1, 4)
        if not descriptors:
            os._exit(0)
        pid = None
        with contextlib.suppress(OSError):  # The parent sees the descriptors close.
            pid = os.fork()
        if pid == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            signal.set_wakeup_fd(-1)
            requests.close()
            for descriptor in (woken, wake, *reports.values()):
                os.close(descriptor)
            return descriptors
        if pid:
            reports[pid] = descriptors.pop()
        for descriptor in descriptors:
            os.close(descriptor)


def report_exits(reports: dict[int, int]) -> None:
    while reports and (ended := os.waitpid(-1, os.WNOHANG))[0]:
        pid, status = ended
        # A fork can make a process that counts as a child of ours, and has no report.
        with (
            contextlib.suppress(KeyError, OSError),
            socket.socket(fileno=reports.pop(pid)) as report,
        ):
            report.send(json.dumps({"status": os.waitstatus_to_exitcode(status)}).encode())


def become_child(streams: list[int], parent: socket.socket) -> None:
    """Leave this fork as a newly started and confined process would be."""
    with contextlib.suppress(PermissionError):  # Inside `course mark`, the outer group holds it.
        os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    start = json.loads(parent.recv(2**18))
    os.chdir(start["folder"])
    os.environ.update(start["environment"])
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = None
    # The kernel confines one thread. A fork has no other, unless a library starts one at a fork.
    if Path("/proc/self/task").stat().st_nlink != 3:
        os._exit(1)
    jail["confine"](start["policy"])
    parent.send(json.dumps({"pid": os.getpid()}).encode())


if __name__ == "__main__":
    _, script, preload = sys.argv
    sys.argv = [script]
    main = runpy.run_path(script)["main"]
    with contextlib.suppress(Exception):  # The child that needs it meets the error, and reports it.
        exec(preload, {})
    gc.freeze()  # A fork's garbage collector would otherwise copy every page.
    *streams, parent = serve()
    with socket.socket(fileno=parent) as report:
        become_child(streams, report)
    main()
