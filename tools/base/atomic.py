"""Write a file so that, after a crash, it holds either its old content or all of the new."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path, *, shared: bool = False) -> Iterator[Path]:
    """Give a path at which to write a draft, which becomes `path` unless the block raises.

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
