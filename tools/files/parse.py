"""Parse a file into a `Document`, using the reader module for its type."""

import importlib
import warnings
from dataclasses import asdict, replace
from typing import Any

from tools.base import limits
from tools.base.document import Document, Source
from tools.base.errors import InputError, ReaderError, explain_failure
from tools.files.detect import reader_for


def parse(source: Source) -> Document:
    path = source.path
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if path.stat().st_size == 0:
        raise InputError(f"{path.name} is empty.")
    limits.check(path.name, path.stat().st_size, limits.MAX_BYTES, "bytes")
    try:
        with warnings.catch_warnings(action="ignore"):
            # Imported only now, since each type's library takes time to load.
            document: Document = importlib.import_module(reader_for(source)).read(source)
    except (InputError, ImportError):
        raise
    except Exception as error:
        raise explain_failure(error, path.name) from error
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # How a library in Rust reports its own bug.
            raise
        problem = f"A library failed on {path.name} ({error}). The file may be damaged."
        raise ReaderError(problem) from error
    if not document.text.strip() and not document.sound:
        return replace(document, text=f"(No text was found in {path.name}.)")
    return document


def parse_to_json(source: Source) -> dict[str, Any]:
    return asdict(parse(source))
