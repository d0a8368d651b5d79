"""JSON files that survive a crash: a write is on the disk when it returns."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from tools.base.errors import GaiaError, InputError
from tools.base.temporary import write_atomically

T = TypeVar("T")


def encode(value: Any, indent: int | None = None) -> bytes:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    # Escape the characters that some readers treat as line ends. Lone surrogates are escaped below.
    text = re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", text)
    return f"{text}\n".encode("utf-8", "backslashreplace")


def read_lines(path: Path, parse: Callable[[Any], T]) -> list[T]:
    """Read a JSON Lines file. Skip the last line if a crash left it incomplete."""
    lines = path.read_bytes().split(b"\n") if path.exists() else []
    records = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                records.append(parse(json.loads(line)))
        except (ValueError, TypeError) as error:
            # Only the last line, which has no newline, can be an interrupted write.
            if number < len(lines):
                raise InputError(
                    f"{path}, line {number}, is damaged. Correct or delete it."
                ) from error
    return records


def repair(path: Path) -> None:
    """If the last line has no newline, add one if it is valid JSON, or else remove the line."""
    with _writing(path), path.open("a+b") as file:
        file.seek(0)
        tail = file.read().rpartition(b"\n")[2]
        try:
            json.loads(tail)
        except ValueError:
            file.truncate(file.tell() - len(tail))
        else:
            file.write(b"\n")


def replace(path: Path, data: bytes | Iterable[bytes]) -> None:
    with _writing(path):
        write_atomically(path, data)


def append(path: Path, data: bytes) -> None:
    """Append all of `data` or none, since a part of a line would damage the next one."""
    with _writing(path):
        size = path.stat().st_size if path.exists() else 0
        try:
            with path.open("ab") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            with suppress(OSError):
                os.truncate(path, size)
            raise


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GaiaError(
            f"Cannot write {path}: {error.strerror}.",
            "Free some disk space or check the permissions, then run the same command again.",
        ) from error
