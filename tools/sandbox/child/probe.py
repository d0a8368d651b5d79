"""Runs inside the sandbox, tries actions that should be blocked, and prints those that work."""

import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path

outside = Path(sys.argv[1])
attempts: dict[str, Callable[[], object]] = {
    "read": outside.read_bytes,
    "truncate": lambda: os.truncate(outside, 0),
    "network": lambda: socket.socket(type=socket.SOCK_DGRAM).bind(("127.0.0.1", 0)),
    "signal": lambda: os.kill(os.getppid(), 0),
}
for name, attempt in attempts.items():
    try:
        attempt()
    except OSError:
        continue
    print(name)
