"""Give up every right that the child does not need, then run its script.

Started by its path, as `jail.py POLICY SCRIPT`, and imports only the standard library. The limits
pass to whatever the script starts, and cannot be lifted. A feature that this kernel lacks
is skipped, and `confine.sandbox_level` tests which limits are in force.
"""

import contextlib
import ctypes
import errno
import json
import os
import runpy
import struct
import sys
from pathlib import Path
from typing import Any

_LANDLOCK_CREATE, _LANDLOCK_ADD, _LANDLOCK_RESTRICT = 444, 445, 446  # On every architecture.
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICE = 1 << 6 | 1 << 11
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_SCOPED_SINCE = 6  # From this version on, Landlock keeps signals inside the sandbox.

# System calls for what Landlock does not cover. A number is a call that libseccomp may not know.
_REFUSED = """
    socket io_uring_setup
    setsid setpgid unshare setns
    ptrace process_vm_readv process_vm_writev
    keyctl add_key request_key mq_open mq_unlink
    shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl
"""
# Landlock would allow these on any file. They are skipped but report success, for `shutil.copy`.
_IGNORED = """
    chmod fchmod fchmodat 452 chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr 463 removexattr lremovexattr fremovexattr 466 469
"""
# These calls are allowed only with process id 0, which means the caller itself.
_SELF_ONLY = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"
_SIGNALS = "kill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"
_NOT_EQUAL, _MASKED_EQUAL = 1, 7


def confine(policy: dict[str, Any]) -> None:
    if sys.platform == "win32":
        return
    import resource

    for name, value in policy["limits"].items():
        with contextlib.suppress(ValueError, OSError):  # The user's own limit is lower already.
            resource.setrlimit(getattr(resource, name), (value, value))
    if sys.platform == "linux":
        libc = ctypes.CDLL(None, use_errno=True)
        libc.prctl(38, 1, 0, 0, 0)  # PR_SET_NO_NEW_PRIVS
        libc.prctl(36, 1, 0, 0, 0)  # PR_SET_CHILD_SUBREAPER: orphans stay our descendants.
        libc.capset(struct.pack("Ii", 0x20080522, 0), bytes(24))  # Drop root's capabilities.
        version = libc.syscall(_LANDLOCK_CREATE, None, 0, 1)
        needed = policy.get("needed_calls", [])
        if version <= 0 and policy.get("audit"):
            # A pool must end its workers. The audit hook allows no more.
            needed = [*needed, "kill"]
        with contextlib.suppress(OSError):
            _filter_calls(needed, signals=version < _SCOPED_SINCE)
        if version > 0:
            _limit_files(libc, version, policy)


def _limit_files(libc: ctypes.CDLL, version: int, policy: dict[str, Any]) -> None:
    known = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
    handled = struct.pack("QQQ", known, 0, 0b11 if version >= _SCOPED_SINCE else 0)
    ruleset = libc.syscall(_LANDLOCK_CREATE, handled, ctypes.c_size_t(len(handled)), 0)
    rules = dict.fromkeys(policy["read"], _EXECUTE | _READ_FILE | _READ_DIR)
    rules |= dict.fromkeys(policy["write"], ~_MAKE_DEVICE)
    for path, rights in rules.items():
        with contextlib.suppress(OSError):  # Not every system has every path.
            handle = os.open(path, getattr(os, "O_PATH", 0))
            allowed = rights & known & (known if Path(path).is_dir() else _FILE_RIGHTS)
            libc.syscall(_LANDLOCK_ADD, ruleset, 1, struct.pack("=Qi", allowed, handle), 0)
            os.close(handle)
    if libc.syscall(_LANDLOCK_RESTRICT, ruleset, 0):
        raise OSError(ctypes.get_errno(), "Landlock could not be turned on")
    os.close(ruleset)


def _filter_calls(needed: list[str], *, signals: bool) -> None:
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))  # Allow what is not listed.

    def fail_with(code: int, calls: str, *conditions: tuple[int, int, int, int]) -> None:
        """Fail `calls` with `code` when each (argument, comparison, a, b) holds."""
        packed = b"".join(struct.pack("IIQQ", *condition) for condition in conditions)
        for call in set(calls.split()).difference(needed):
            known = seccomp.seccomp_syscall_resolve_name(call.encode())
            number = int(call) if call.isdigit() else known
            seccomp.seccomp_rule_add_array(rules, 0x50000 | code, number, len(conditions), packed)

    fail_with(errno.EPERM, _REFUSED)
    fail_with(0, _IGNORED + "setpriority ioprio_set")
    fail_with(errno.EPERM, _SELF_ONLY, (0, _NOT_EQUAL, 0, 0))
    # asyncio needs a pair of stream sockets. A datagram pair could write to any local socket.
    for datagram in (2, 3):
        fail_with(errno.EPERM, "socketpair", (1, _MASKED_EQUAL, 0xF, datagram))
    if signals:
        fail_with(errno.EPERM, _SIGNALS, (0, _NOT_EQUAL, os.getpid(), 0))
        fail_with(errno.EPERM, "tkill pidfd_send_signal")
        for call, request in (("fcntl", 8), ("fcntl", 15), ("ioctl", 0x8901), ("ioctl", 0x8902)):
            # These ask for a signal on input or output.
            fail_with(errno.EPERM, call, (1, _MASKED_EQUAL, 0xFFFFFFFF, request))
    seccomp.seccomp_load(rules)


if __name__ == "__main__":
    _, policy_json, *sys.argv = sys.argv
    rules = json.loads(policy_json)
    confine(rules)
    if rules.get("is_program"):  # Such as the browser, which is no Python script.
        os.execv(sys.argv[0], sys.argv)
    if rules.get("audit"):
        os.environ["SANDBOX_POLICY"] = policy_json
        runpy.run_path(str(Path(__file__).parent / "startup/audit.py"))["enforce"]()
    runpy.run_path(sys.argv[0], run_name="__main__")
