"""Temporary folders and drafts of files, which a killed process does not leave behind for good.

A folder's owner holds a file lock in it, which the system releases when the owner ends. The next
process removes the folders whose lock is free. A process id would not do: ids are reused, and
containers that share a temporary folder do not see each other's processes.
"""

import os
import secrets
import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

# A neutral name: a path that names the benchmark invites a model to search for its answers.
_PREFIX = "work-"
_MARKER = ".remove-when-owner-lock-is-free"
_open: weakref.WeakSet["TemporaryFolder"] = weakref.WeakSet()
_searched: set[Path] = set()


class TemporaryFolder:
    """An empty folder at `path`. Use it as `with TemporaryFolder() as path`, or call `close`."""

    def __init__(self) -> None:
        # Import first: a kill during this slow import could leave a folder with no marker.
        import filelock  # noqa: F401

        self._pid = os.getpid()
        self._outer = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
        outer = Path(self._outer.name).resolve()
        self._lock = _lock_of(outer)
        with suppress(OSError):  # On a file system without locks, the folder is never marked.
            self._lock.acquire()
            (outer / _MARKER).touch()
        self.path = outer / "files"  # Sandboxed code can write here, but not to the lock.
        self.path.mkdir()
        _open.add(self)
        _remove_abandoned(outer.parent)

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._pid == os.getpid():  # A fork does not own its parent's folders.
            self._lock.release()
            self._outer.cleanup()


def remove_all() -> None:
    """Remove this process's folders. Call it before `os._exit`, which skips all clean-up."""
    for folder in list(_open):
        folder.close()


def _lock_of(folder: Path) -> "BaseFileLock":
    from filelock import FileLock  # Imported here, because `--help` should not wait for it.

    return FileLock(folder / ".owner-lock", blocking=False, thread_local=False)


def _remove_abandoned(parent: Path) -> None:
    """Remove the folders of owners that have ended. Each process looks once."""
    if parent in _searched:
        return
    _searched.add(parent)
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):  # The lock is held, or another process removed the folder first.
            if _is_ours(folder):
                with _lock_of(folder):
                    pass
                # Moving is atomic, and `close` also removes files that are read-only.
                with TemporaryFolder() as trash:
                    folder.rename(trash / folder.name)


def _is_ours(folder: Path) -> bool:
    same_user = sys.platform == "win32" or folder.lstat().st_uid == os.getuid()
    return same_user and not folder.is_symlink() and (folder / _MARKER).is_file()


@contextmanager
def replacing(path: Path, *, shared: bool = False) -> Iterator[Path]:
    """Give a path at which to write a draft, which becomes `path` unless the block raises.

    After a crash, `path` holds either its old content or all of the new.
    The draft may be a folder, if `path` does not exist yet. Its name is fixed, so that the next
    write clears what a killed one left. Set `shared` if others may write `path` at the same time.
    """
    name = f".{secrets.token_hex(8)}.partial{path.suffix}" if shared else f"{path.name}.partial"
    draft = path.with_name(name)
    _remove(draft)
    try:
        if existed := path.is_file():
            draft.touch(0o600)  # The old file may be private.
        yield draft
        if draft.is_file():
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
        if existed:
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        _remove(draft)


def write_atomically(path: Path, data: bytes | Iterable[bytes], *, shared: bool = False) -> None:
    with replacing(path, shared=shared) as draft, draft.open("wb") as file:
        file.writelines([data] if isinstance(data, bytes) else data)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
