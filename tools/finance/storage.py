"""Files named by a path or by an fsspec URL, such as az://container/reports."""

import os
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from filelock import FileLock

from tools.base import limits
from tools.base.errors import GaiaError, InputError, install_extra
from tools.base.temporary import replacing

AZURE_SCHEMES = ("az", "abfs", "abfss")
AZURE_SECRET = "AZURE_STORAGE_CONNECTION_STRING"
LOCK_SECONDS = 30


class ConflictError(GaiaError):
    """Someone else changed a file between our reading it and our writing it."""


class LocalFile:
    def __init__(self, path: str | Path) -> None:
        self._path = Path(path).expanduser()
        self.name = self._path.name
        self.address = str(self._path.absolute())

    def beside(self, name: str) -> "LocalFile":
        return LocalFile(self._path.with_name(name))

    def child(self, name: str) -> "LocalFile":
        return LocalFile(self._path / name)

    def pdfs(self) -> list["LocalFile"]:
        """This file, or the PDFs under it if it is a folder."""
        if not self._path.is_dir():
            return [self]
        files = (path for path in sorted(self._path.rglob("*")) if path.is_file())
        return [LocalFile(path) for path in files if _is_pdf(path.name)]

    def fetch(self, folder: Path) -> Path:
        """A local path from which the file can be read."""
        return self._path

    def read(self) -> bytes | None:
        with _explained(f"Cannot read {self.address}"):
            return self._path.read_bytes() if self._path.exists() else None

    def write(self, data: bytes, expected: bytes | None) -> None:
        """Write atomically, and only if the file still holds `expected`."""
        with _explained(f"Cannot save {self.address}"):
            path = self._path.resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists() and not (path.stat().st_mode & 0o200 and os.access(path, os.W_OK)):
                raise GaiaError(f"Cannot save {self.address}: it is read-only.")
            name = f"gaia-agent-{zlib.crc32(os.fsencode(path)):08x}.lock"
            lock = FileLock(Path(tempfile.gettempdir(), name), LOCK_SECONDS, mode=0o666)
            with lock, replacing(path, shared=True) as draft:
                draft.write_bytes(data)
                if self.read() != expected:
                    raise _conflict(self.address)

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)


class RemoteFile:
    def __init__(self, url: str) -> None:
        self._url = url
        self._scheme = url.partition("://")[0].lower()
        self.address = without_secrets(url)
        self.name = PurePosixPath(self.address).name

    def beside(self, name: str) -> "RemoteFile":
        return RemoteFile(f"{self._url.rpartition('/')[0]}/{name}")

    def child(self, name: str) -> "RemoteFile":
        return RemoteFile(f"{self._url.rstrip('/')}/{name}")

    def pdfs(self) -> list["RemoteFile"]:
        with self._store("read") as (store, path):
            if _is_pdf(self.name) or self._scheme.startswith("http") or not store.isdir(path):
                return [self]
            names = [name.removeprefix(path.rstrip("/")).lstrip("/") for name in store.find(path)]
        return [self.child(name) for name in sorted(names) if _is_pdf(PurePosixPath(name).name)]

    def fetch(self, folder: Path) -> Path:
        if (data := self.read()) is None:
            raise InputError(f"There is no file {self.address}.")
        copy = Path(tempfile.mkdtemp(dir=folder), re.sub(r'[<>:"\\|?*]', "_", self.name))
        copy.write_bytes(data)
        return copy

    def read(self) -> bytes | None:
        with self._store("read") as (store, path):
            try:
                limits.check(self.name, store.size(path) or 0, limits.MAX_BYTES, "bytes")
                return bytes(store.cat_file(path))
            except FileNotFoundError:
                return None

    def write(self, data: bytes, expected: bytes | None) -> None:
        """Write if the file still holds `expected`. Azure enforces this; elsewhere we check."""
        with self._store("save") as (store, path):
            condition: dict[str, Any] = {"mode": "create"} if expected is None else {}
            if expected is not None and self._scheme in AZURE_SCHEMES and store.exists(path):
                from azure.core import MatchConditions

                etag = store.info(path)["etag"]
                condition = {"etag": etag, "match_condition": MatchConditions.IfNotModified}
            if self.read() != expected:
                raise _conflict(self.address)
            try:
                store.pipe_file(path, data, **condition)
            except Exception as error:
                if isinstance(error, FileExistsError) or getattr(error, "status_code", 0) == 412:
                    raise _conflict(self.address) from None
                raise

    def remove(self) -> None:
        with self._store("remove") as (store, path):
            store.rm_file(path)

    @contextmanager
    def _store(self, verb: str) -> Iterator[tuple[Any, str]]:
        import fsspec

        options: dict[str, Any] = {}
        if self._scheme in AZURE_SCHEMES:
            # Without a connection string, adlfs would try any credentials that the machine has.
            if not os.environ.get(AZURE_SECRET):
                raise InputError(f"Set {AZURE_SECRET} to reach {self.address}.")
            options["connection_string"] = os.environ[AZURE_SECRET]
        with _explained(f"Cannot {verb} {self.address}"):
            try:
                store, path = fsspec.url_to_fs(self._url, **options)
            except (ImportError, ValueError) as error:
                missing = options and isinstance(error, ImportError)
                advice = install_extra("azure", "adlfs") if missing else _first_line(error)
                raise InputError(f"Cannot {verb} {self.address}. {advice}") from None
            store.invalidate_cache()
            yield store, path


File = LocalFile | RemoteFile


def file_at(location: str | Path) -> File:
    text = str(location)
    if text.startswith("file://"):
        from fsspec.implementations.local import LocalFileSystem

        return LocalFile(LocalFileSystem._strip_protocol(text))
    return RemoteFile(text) if re.match(r"\w[\w+]+://", text) else LocalFile(text)


def readable_name(name: str) -> str:
    """Bytes of a file's name that are not UTF-8, as from a Japanese zip, are shown as %8C."""
    return re.sub(r"[\ud800-\udfff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", name)


def without_secrets(text: str) -> str:
    """Remove the secrets that a URL can hold: a password before its host, and its query."""
    return re.sub(r"(?<=://)[^/\s]*:[^/\s]*@|\?\S*=\S*", "", text)


def _is_pdf(name: str) -> bool:
    return name.lower().endswith(".pdf") and not name.startswith(".")


def _conflict(address: str) -> ConflictError:
    return ConflictError(
        f"{address} was changed by someone else meanwhile, and is left as they saved it. "
        "Run the command again."
    )


def _first_line(error: Exception) -> str:
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return without_secrets(text.splitlines()[0]).rstrip(".") + "."


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except GaiaError:
        raise
    except Exception as error:  # Each store's library has errors of its own.
        raise GaiaError(f"{failure}: {_first_line(error)}") from error
