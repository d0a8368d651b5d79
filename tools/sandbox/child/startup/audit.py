"""Enforce the sandbox's rules inside Python, where the kernel does not.

Python reports each file, socket and process that it is about to use to an audit hook, which
cannot be removed. It does not report what a C library does, so docs/security.md lists what this
leaves open. The sandbox loads this file by its path, so it imports only the standard library.
"""

# ruff: noqa: PTH110, PTH112, PTH117, PTH120
# Paths are plain strings here, because this runs for every file that is opened.

import errno
import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from os.path import dirname, exists, isabs, isdir, normcase, realpath
from types import FrameType
from typing import Any, NoReturn

POLICY_VARIABLE = "SANDBOX_POLICY"
# A change to one of these could start a Python that does not load this file first.
_FIXED_VARIABLES = f"""
    {POLICY_VARIABLE} PYTHONPATH PYTHONHOME PYTHONUSERBASE PYTHONPLATLIBDIR PYTHONPYCACHEPREFIX
    PYTHONEXECUTABLE __PYVENV_LAUNCHER__ HOME APPDATA LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES
""".split()
_HARMLESS_OPTION = re.compile(r"-[bBdOPqsuvV]+|-W.+|--version")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_STREAMS = ("/dev/stdout", "/dev/stderr", os.devnull)

# The events whose first argument is a path.
_READS = "os.listdir os.scandir os.chdir os.getxattr os.listxattr os.add_dll_directory"
_WRITES = """
    os.mkdir os.rmdir os.remove os.truncate os.chmod os.chown os.chflags os.utime
    os.setxattr os.removexattr
"""
_REFUSED = {
    "links": "os.symlink _winapi.CreateJunction",
    "other programs": "os.system os.startfile os.exec os.spawn os.posix_spawn",
    "the network": """
        socket.getaddrinfo socket.gethostbyname socket.gethostbyaddr socket.getnameinfo
        socket.sethostname syslog.syslog
    """,
    "native code": """
        sqlite3.enable_load_extension sqlite3.load_extension cpython.PyInterpreterState_New
    """,
}
# These reach the system directly. Installed packages need them, and generated code does not.
_FOR_PACKAGES = """
    ctypes.dlopen ctypes.dlsym ctypes.dlsym/handle ctypes.call_function ctypes.cdata
    ctypes.PyObj_FromPtr _winapi.CreateFile _winapi.CreateProcess
    _winapi.OpenProcess _winapi.TerminateProcess winreg.OpenKey winreg.CreateKey winreg.DeleteKey
    winreg.DeleteValue winreg.SetValue winreg.QueryValue winreg.SaveKey winreg.LoadKey
    winreg.ConnectRegistry
"""
_MODULES_FOR_PACKAGES = re.compile(
    r"cffi|_cffi_backend|_?tkinter|_posixsubprocess|_test\w+|_xx\w+|_interpreters"
    r"|win32(api|com|file|process)|pythoncom"
)


class AuditRules:
    """Decides on each event. `policy` lists the paths to `read` and to `write`."""

    def __init__(self, policy: dict[str, Any]) -> None:
        self._writable = _prefixes(policy["write"])
        self._readable = _prefixes(policy["read"]) + self._writable
        self._variables = {name: os.environ.get(name) for name in _FIXED_VARIABLES}
        self._inherited = dict(self._variables)
        self._pythons = {_identity(sys.executable), _identity(vars(sys)["_base_executable"])}
        self.checks: dict[str, Callable[..., None]] = {
            **dict.fromkeys(_READS.split(), self._read),
            **dict.fromkeys(_WRITES.split(), self._write),
            **dict.fromkeys(_FOR_PACKAGES.split(), self._native),
            **{
                event: partial(_refuse, f"use {what}")
                for what, events in _REFUSED.items()
                for event in events.split()
            },
            "open": self._open,
            "os.rename": self._write_both,
            "os.link": self._write_both,
            "_winapi.CopyFile2": self._copy,
            "sqlite3.connect": self._database,
            "socket.__new__": self._socket,
            "import": self._import,
            "subprocess.Popen": self.start,
            "os.putenv": self._set_variable,
            "os.unsetenv": self._set_variable,
            "os.kill": self._signal,
            "os.killpg": partial(_refuse, "signal other programs"),
        }

    def start(self, program: Any, arguments: Any, folder: Any, variables: Any) -> None:
        """Allow only this Python, in a way that makes it load these rules."""
        if isinstance(arguments, str):  # On Windows it is one command line.
            arguments = [word.strip('"') for word in shlex.split(arguments, posix=False)]
        first, *rest = map(os.fsdecode, arguments)
        if not all(map(self._is_python, {first, os.fsdecode(program or first)})):
            _refuse("start any program but Python (sys.executable)")
        for option in rest:
            if option in ("-c", "-m", "-") or not option.startswith("-"):
                break
            if not _HARMLESS_OPTION.fullmatch(option):
                _refuse(f"start Python with {option}")
        given = self._inherited if variables is None else _decoded(variables)
        if any(given.get(name) != value for name, value in self._variables.items()):
            _refuse("start Python without the sandbox's variables. Pass env=os.environ | {...}")

    def _is_python(self, program: str) -> bool:
        """It must be in Python's own folder, since that decides where Python looks for modules."""
        import shutil

        found = program if isabs(program) else shutil.which(program) or ""
        return isabs(found) and _identity(found) in self._pythons

    def _set_variable(self, name: Any, value: Any = None) -> None:
        if (name := os.fsdecode(name)) in self._inherited:
            self._inherited[name] = None if value is None else os.fsdecode(value)

    def _open(self, path: Any, mode: str | None, flags: int) -> None:
        if isinstance(path, int) or path in _STREAMS:
            return
        # `os.open` may take the path from an open folder, and does not report which. So only the
        # workspace's folders can be opened, and a path may not lead up from one.
        _require(path, self._writable if flags & _WRITING or isdir(path) else self._readable)
        if mode is None:
            _require_downward(path)

    def _read(self, path: Any, *rest: Any) -> None:
        if not isinstance(path, int):
            _require(path or ".", self._readable)

    def _write(self, path: Any, *rest: Any) -> None:
        if not isinstance(path, int):
            _require(path, self._writable)
            _require_downward(path)

    def _write_both(self, source: Any, target: Any, *rest: Any) -> None:
        self._write(source)
        self._write(target)

    def _copy(self, source: Any, target: Any, *rest: Any) -> None:
        self._read(source)
        self._write(target)

    def _database(self, database: Any) -> None:
        name = os.fsdecode(database)
        if name.startswith("file:"):
            from urllib.request import url2pathname

            name = url2pathname(re.sub(r"^file:(//[^/]*)?|[?#].*", "", name))
        if name not in ("", ":memory:"):
            self._write(name)

    def _socket(self, *details: Any) -> None:
        """asyncio needs a connected pair of sockets."""
        if not any(
            frame.f_globals.get("__name__") == "socket" and "socketpair" in frame.f_code.co_name
            for frame in _callers()
        ):
            _refuse("use the network")

    def _import(self, module: str, file: str | None, *rest: Any) -> None:
        """`file` is given for a module of native code."""
        if file and not self._is_installed(file):
            _refuse("load native code of its own")
        if _MODULES_FOR_PACKAGES.fullmatch(module.partition(".")[0]):
            self._native()

    def _native(self, *details: Any) -> None:
        for frame in _callers():
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            file = frame.f_code.co_filename
            if package == "ctypes" and frame.f_code.co_name == "<module>":
                return  # ctypes itself is being imported.
            if package not in ("ctypes", "importlib") and not file.startswith("<frozen"):
                if self._is_installed(file):
                    return
                break
        _refuse("call native code")

    def _is_installed(self, file: str) -> bool:
        return isabs(file) and _is_in(file, self._readable) and not _is_in(file, self._writable)

    def _signal(self, pid: int, number: int) -> None:
        is_ours = pid == os.getpid()
        if sys.platform != "win32" and pid > 0:
            is_ours = os.getpgid(pid) == os.getpgrp()
        if not is_ours:
            _refuse("signal other programs")


def enforce() -> None:
    """Apply the policy in `POLICY_VARIABLE`, which every Python that this one starts inherits."""
    rules = AuditRules(json.loads(os.environ[POLICY_VARIABLE]))
    checks = rules.checks
    if sys.platform != "win32":
        import _posixsubprocess
        import subprocess

        # `multiprocessing` starts programs with this function, which reports nothing.
        fork_exec: Callable[..., int] = _posixsubprocess.fork_exec

        def checked_fork_exec(arguments: Any, programs: Any, *rest: Any) -> int:
            variables = None if rest[3] is None else dict(pair.split(b"=", 1) for pair in rest[3])
            tried = (program for program in programs if not isabs(program) or exists(program))
            rules.start(next(tried, None), arguments, None, variables)
            return fork_exec(arguments, programs, *rest)

        vars(subprocess)["_USE_POSIX_SPAWN"] = False
        vars(_posixsubprocess)["fork_exec"] = vars(subprocess)["_fork_exec"] = checked_fork_exec

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in checks:
            checks[event](*arguments)

    sys.addaudithook(hook)


def _callers() -> Iterator[FrameType]:
    """The frames that led to the event, the latest first."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_globals is not globals():
            yield frame
        frame = frame.f_back


def _identity(program: str) -> tuple[str, str]:
    return normcase(dirname(program)), normcase(realpath(program))


def _prefixes(paths: Sequence[str]) -> tuple[str, ...]:
    return tuple(normcase(realpath(path)).rstrip(os.sep) + os.sep for path in paths)


def _is_in(path: Any, prefixes: tuple[str, ...]) -> bool:
    return (normcase(realpath(os.fsdecode(path))) + os.sep).startswith(prefixes)


def _require(path: Any, prefixes: tuple[str, ...]) -> None:
    if not _is_in(path, prefixes):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)


def _require_downward(path: Any) -> None:
    if not isabs(path) and ".." in re.split(r"[/\\]", os.fsdecode(path)):
        _refuse("change a file by a path with '..' in it. Use os.path.abspath")


def _decoded(variables: Mapping[Any, Any]) -> dict[str, str]:
    return {os.fsdecode(name): os.fsdecode(value) for name, value in variables.items()}


def _refuse(action: str, *details: Any) -> NoReturn:
    raise PermissionError(errno.EPERM, f"Code in the sandbox may not {action}")
