"""Start Chromium under our own sandbox, on a Linux where its own cannot start.

It can then read only the system's programs and fonts, and write only one folder. It keeps its
sockets, because it must reach our proxy.
"""

import json
import shlex
import sys
from pathlib import Path

from tools.sandbox.confine import CHILD_FOLDER

HOME = "home"
"""The subfolder that Chromium may write. The launcher lies outside it."""
# /proc shows no other process's memory or variables to a confined one.
_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/local/lib /usr/share /nix/store
    /usr/local/share/fonts /var/cache/fontconfig /proc /sys /dev/urandom
    /etc/ld.so.cache /etc/localtime /etc/fonts /etc/chromium /etc/chromium.d /etc/opt/chrome
"""
# Chromium also starts, tunes and ends processes of its own.
_NEEDED_CALLS = "socket setsid setpgid prlimit64 kill tgkill"


def write_launcher(program: str, folder: Path) -> Path:
    """Write a script that takes Chromium's arguments, and starts it confined.

    Playwright starts a program by its path alone, so the sandbox's command must be in a file.
    """
    home = folder / HOME
    home.mkdir(exist_ok=True)
    installed = Path(program).resolve()
    # A program that is only a wrapper may lie among the user's own files.
    own = installed.parent if installed.with_name("resources.pak").exists() else installed
    policy = {
        "read": [str(own), *_SYSTEM.split()],
        "write": [str(home), "/dev/null"],
        "limits": {"RLIMIT_CORE": 0},
        "needed_calls": _NEEDED_CALLS.split(),
        "is_program": True,
    }
    jail = [sys.executable, "-I", str(CHILD_FOLDER / "jail.py"), json.dumps(policy), program]
    launcher = folder / "chromium"
    launcher.write_text(
        f"#!/bin/sh\nexport HOME={shlex.quote(str(home))}\n"
        'export TMPDIR="$HOME" XDG_RUNTIME_DIR="$HOME"\n'
        f'exec {shlex.join(jail)} "$@" --user-data-dir="$HOME/profile"\n',
        encoding="utf-8",
    )
    launcher.chmod(0o700)
    return launcher
