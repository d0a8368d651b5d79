"""Read a zip that someone else made: a student's homework, or an uploaded run."""

import lzma
import shutil
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from tools.base.errors import InputError

Selection = Callable[[list[PurePosixPath]], dict[PurePosixPath, PurePosixPath]]
"""A function that takes the paths of all the files, and maps each wanted one to its new path."""

# RuntimeError is for a zip with a password, or with a compression that Python lacks.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


class BadZipError(InputError):
    """The file is not a zip, or cannot be unpacked."""


def unzip(file: Path, target: Path, select: Selection, *, max_files: int, max_bytes: int) -> None:
    """Unpack the files that `select` chooses, never as links and never outside `target`."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = _members(archive)
            wanted = select(list(members))
            sizes = [members[path].file_size for path in wanted]
            check_size(file, sizes, max_files=max_files, max_bytes=max_bytes)
            for path, new_path in wanted.items():
                (target / new_path).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(members[path]) as source, (target / new_path).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
    except InputError:
        raise
    except (*_UNREADABLE, OSError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadZipError(f"{file.name} cannot be unpacked: {reason}.") from error


def check_size(source: Path, sizes: list[int], *, max_files: int, max_bytes: int) -> None:
    if len(sizes) > max_files or sum(sizes) > max_bytes:
        raise InputError(
            f"{source.name} holds over {max_files:,} files or {max_bytes // 10**6} MB."
        )


def _members(archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    members = {}
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")  # Some Windows programs write backslashes.
        path = PurePosixPath(name)
        is_outside = path.is_absolute() or ".." in path.parts or ":" in name
        if path.name and not (name.endswith("/") or is_outside or "__MACOSX" in path.parts):
            members[path] = member
    return members
