"""The child's part in a replay: restore files, and show whether the variables are the same.

The sandbox loads this file by its path, so it imports only the standard library.
"""

import contextlib
import shutil
import zlib
from itertools import islice
from pathlib import Path
from typing import Any

MAX_VARIABLES = 300
_MAX_ITEMS = (50, 10, 5)  # How many items of a collection are looked at, on each level.
_MAX_CHARS = 2000
_SIMPLE_MODULES = ("datetime", "decimal", "uuid")


def restore_files(root: Path, files: dict[str, bytes | str], *, overwrite: bool) -> None:
    """Give each path its content, or make it a "folder", or have it "deleted"."""
    for name, content in files.items():
        if (path := root / name).exists() and not overwrite:
            continue
        with contextlib.suppress(OSError):  # Code that needs the file fails, and that is reported.
            if isinstance(content, bytes):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            elif content == "folder":
                path.mkdir(parents=True, exist_ok=True)
            elif path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def checksums(namespace: dict[str, Any], root: Path) -> dict[str, int]:
    """A checksum of each variable's start. It shows a value that came from the clock, say."""
    variables = [(name, value) for name, value in namespace.copy().items() if not callable(value)]
    found = {}
    for name, value in variables[-MAX_VARIABLES:]:
        with contextlib.suppress(Exception):  # Another thread may be changing the value.
            if not name.startswith("_"):
                sample = ascii(_sample(value, str(root)))
                found[name] = zlib.crc32(sample.encode())
    return found


def _sample(value: Any, root: str, level: int = 0) -> Any:
    """Only plain types are looked into, since looking at others could run the code's methods."""
    kind = type(value)
    if kind is str:
        return value[: 2 * _MAX_CHARS].replace(root, "")[:_MAX_CHARS]
    if kind in (bool, int, float) or kind.__module__ in _SIMPLE_MODULES:
        return value
    if kind in (list, tuple, dict) and level < len(_MAX_ITEMS):
        items = islice(value.items() if kind is dict else value, _MAX_ITEMS[level])
        return len(value), [_sample(item, root, level + 1) for item in items]
    return kind.__name__
