"""A table of marks or grades, written as CSV. Instructors add their own marks to such files."""

import hashlib
import sys
from collections.abc import Iterable
from pathlib import Path

from cli.terminal import printable
from eval.report.export import csv_bytes
from eval.store.run_folder import write_output
from tools.base.errors import InputError


def write_sheet(file: Path | None, rows: Iterable[Iterable[object]]) -> None:
    """Write to `file` or stdout, without the control characters that a student put in a cell."""
    content = csv_bytes(
        [printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    if file is None:
        sys.stdout.buffer.write(content)
        return
    check_unedited(file)
    write_output(file, content)
    write_output(_digest_file(file), _digest(content))


def check_unedited(file: Path) -> None:
    """Raise unless `file` is new, empty, or exactly as `write_sheet` left it."""
    try:
        content = file.read_bytes() if file.is_file() else b""
        known = _digest_file(file).read_bytes() if _digest_file(file).is_file() else None
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    if content and _digest(content) != known:
        raise InputError(
            f"{file} may hold your own marks: it is not as this command left it.",
            "Choose another --out, or delete the file.",
        )


def _digest_file(file: Path) -> Path:
    return file.parent / f".{file.name}.sha256"


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
