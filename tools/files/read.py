"""One call for any file."""

import tempfile
from pathlib import Path

from tools.base.errors import InputError
from tools.files import archive, delimited, spreadsheet, text
from tools.files.document import Document

MAX_BYTES = 500 * 2**20
MAX_NESTING = 3
_READERS = {
    ".csv": delimited.read,
    ".tsv": delimited.read,
    ".xlsx": spreadsheet.read,
    ".xlsm": spreadsheet.read,
}


def read_file(path: str | Path) -> str:
    """The file as Markdown. Raises `InputError`, with the cause, if it cannot be read."""
    with tempfile.TemporaryDirectory() as folder:
        return read_document(Path(path), unpack_in=Path(folder).resolve()).text


def read_document(path: Path, unpack_in: Path, depth: int = 0) -> Document:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if path.stat().st_size == 0:
        raise InputError(f"{path.name} is empty.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is past the limit of {MAX_BYTES >> 20} MB.")
    if depth > MAX_NESTING:
        raise InputError(f"{path.name} is past the limit of {MAX_NESTING} nested archives.")
    name = path.relative_to(unpack_in).as_posix() if path.is_relative_to(unpack_in) else path.name
    try:
        if path.suffix.lower() == ".zip":
            return archive.read(path, unpack_in, lambda m: read_document(m, unpack_in, depth + 1))
        return _READERS.get(path.suffix.lower(), text.read)(path, name)
    except InputError:
        raise
    except Exception as error:  # Parsers raise whatever their insides happen to.
        raise InputError(f"{path.name} is damaged, or not what its name says: {error}") from error
