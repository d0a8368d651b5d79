"""What a child process may access, and how much of that this computer can enforce."""

import json
import logging
import os
import site
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

from tools.base import NO_TELEMETRY
from tools.base.temporary import TemporaryFolder

logger = logging.getLogger(__name__)

Level = Literal["full", "macos", "partial", "portable", "process"]

MAX_MEMORY = 4 * 2**30
MAX_FILE_SIZE = 2**30
MAX_PROCESSES = 64
_MAX_THREADS = 512
CHILD_FOLDER = Path(__file__).with_name("child")

# Not all of /usr or /etc: a checkout may be in /usr/src, and /etc holds keys.
_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/local/lib /nix/store
    /usr/share/zoneinfo /usr/share/fonts /usr/local/share/fonts /usr/share/locale
    /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/fonts
    /dev/zero /dev/random /dev/urandom
    /proc/self /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
"""
_MACOS_SYSTEM = """
    /System/Library /System/Volumes/Preboot /Library/Frameworks /Library/Apple /usr/share
    /opt/homebrew/Cellar /opt/homebrew/opt /opt/homebrew/lib /usr/local/Cellar /usr/local/opt
    /private/var/db/dyld /private/var/db/timezone /private/etc/apache2/mime.types
"""
_RISKS = {
    "read": "read and write your files",
    "truncate": "empty your files",
    "network": "use the network",
    "signal": "signal your other programs",
}
_probe_lock = threading.Lock()


def sandbox_level() -> Level:
    """The confinement in force here, found by trying to break it. Warns once if it is weak."""
    with _probe_lock:
        return _probe()


def confined_command(
    script: Path, folder: Path, readable: Sequence[Path] = (), *, may_audit: bool = True
) -> list[str]:
    """The command that runs `script`, able to write only `folder`.

    With `may_audit`, an audit hook enforces what the kernel does not.
    """
    level = sandbox_level()
    audit = may_audit and level in ("partial", "portable")
    return _command(script, folder, readable, seatbelt=level == "macos", audit=audit)


def bare_environment(folder: Path) -> dict[str, str]:
    """The child's environment variables. It inherits no key or token."""
    environment = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "TMPDIR": str(folder),
        "PYTHONPATH": str(CHILD_FOLDER / "startup"),
        "PYTHONHASHSEED": "0",  # A set has the same order when a step is replayed.
        "PYTHONUTF8": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "MPLCONFIGDIR": str(folder / ".matplotlib"),
        "MPLBACKEND": "Agg",
        "OPENBLAS_NUM_THREADS": str(min(os.cpu_count() or 1, 4)),  # Each thread reserves memory.
    }
    # Python cannot start without these on Windows, or where it was built as a shared library.
    needed = ("SystemRoot", "LD_LIBRARY_PATH")
    environment |= NO_TELEMETRY
    return environment | {name: os.environ[name] for name in needed if name in os.environ}


@cache
def _probe() -> Level:
    is_macos = sys.platform == "darwin"
    unblocked = set(_RISKS) if sys.platform == "win32" else _try_to_escape(seatbelt=is_macos)
    if not unblocked:
        return "macos" if is_macos else "full"
    level: Level = "portable" if "read" in unblocked or is_macos else "partial"
    warning = "only checks inside Python stop generated code that tries to"
    if _try_to_escape(audit=True):
        level, warning = "process", "generated code can"
    risks = [risk for name, risk in _RISKS.items() if name in unblocked or level != "partial"]
    logger.warning(
        "The sandbox here is weaker than full (%s): %s %s. See docs/security.md.",
        level,
        warning,
        ", ".join(risks),
    )
    return level


def _try_to_escape(*, seatbelt: bool = False, audit: bool = False) -> set[str]:
    with TemporaryFolder() as temporary:
        outside, folder = temporary / "outside", temporary / "inside"
        outside.touch()
        folder.mkdir()
        script = CHILD_FOLDER / "probe.py"
        command = [*_command(script, folder, (), seatbelt=seatbelt, audit=audit), str(outside)]
        try:
            printed = subprocess.check_output(
                command, cwd=folder, env=bare_environment(folder), start_new_session=True
            )
        except (OSError, subprocess.CalledProcessError):
            return set(_RISKS)
    return set(printed.decode().split())


def policy_for(script: Path, folder: Path, readable: Sequence[Path]) -> dict[str, Any]:
    """What child/jail.py enforces: the paths to `read` and to `write`, and the `limits`."""
    own = [CHILD_FOLDER.parent, script.parent]
    read = [*map(str, [*own, *readable, *_python_paths()]), *_SYSTEM.split()]
    if sys.platform == "darwin":
        read += _MACOS_SYSTEM.split()
    if sys.platform == "win32":
        read += [sys.base_prefix, str(Path(os.environ["SYSTEMROOT"], "Fonts"))]
    limits = {"RLIMIT_FSIZE": MAX_FILE_SIZE, "RLIMIT_CORE": 0}
    if sys.platform == "linux":
        limits |= {"RLIMIT_DATA": MAX_MEMORY, "RLIMIT_NPROC": _running_threads() + _MAX_THREADS}
    return {"read": read, "write": [str(folder), os.devnull], "limits": limits}


def _command(
    script: Path, folder: Path, readable: Sequence[Path], *, seatbelt: bool, audit: bool
) -> list[str]:
    policy: dict[str, Any] = policy_for(script, folder, readable) | {"audit": audit}
    # -P keeps the script's folder off the import path.
    command = [sys.executable, "-P", str(CHILD_FOLDER / "jail.py"), json.dumps(policy), str(script)]
    if seatbelt:
        profile = seatbelt_profile(policy["read"], policy["write"])
        return ["/usr/bin/sandbox-exec", "-p", profile, *command]
    return command


def seatbelt_profile(read: Sequence[str], write: Sequence[str]) -> str:
    """The sandbox rules as a profile for macOS's `sandbox-exec`. Anything not listed is denied."""

    def below(paths: Sequence[str]) -> str:
        quoted = (json.dumps(os.path.realpath(path), ensure_ascii=False) for path in paths)
        return " ".join(f"(subpath {path})" for path in quoted)

    return f"""(version 1) (deny default)
        (allow process-fork process-exec file-read-metadata file-map-executable sysctl-read)
        (deny sysctl-read (sysctl-name-prefix "kern.procargs"))
        (allow signal process-info* (target same-sandbox))
        (allow file-read* (literal "/") {below(read)})
        (allow file-read* file-write* {below(write)})"""


@cache
def _python_paths() -> list[Path]:
    """Python's own files. `sys.path` would also hold an editable checkout, with its `.env`."""
    paths = [*map(sysconfig.get_path, ("stdlib", "platstdlib")), *site.getsitepackages()]
    paths += [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    for prefix in {sys.prefix, sys.base_prefix}:
        paths += [f"{prefix}/{part}" for part in ("bin", "lib", "share/zoneinfo", "pyvenv.cfg")]
    return [Path(sys.executable).resolve(), *map(Path, paths)]


def _running_threads() -> int:
    """Count the system's threads. RLIMIT_NPROC counts all of a user's, so it is set above this."""
    return int(Path("/proc/loadavg").read_text(encoding="utf-8").split()[3].partition("/")[2])
