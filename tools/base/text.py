"""Read a text file, in whichever encoding it was saved."""

from io import IncrementalNewlineDecoder
from pathlib import Path

import chardet

from tools.base import limits
from tools.base.errors import InputError


def identify(data: bytes) -> chardet.DetectionDict:
    """Detect the encoding, or the type of a binary file.

    Old code pages are not considered, because short files often match one by chance.
    """
    return chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1
    )


def decode(path: Path) -> tuple[str, str]:
    """The file's text and its encoding."""
    try:
        limits.check(path.name, path.stat().st_size, limits.MAX_TEXT_BYTES, "bytes of text")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    encoding = (identify(data)["encoding"] or "utf-8").lower()
    text = data.decode(encoding, "replace")
    del data
    # A few NUL characters may be padding in a fixed-width export.
    if "\0" in text and text.count("\0") > len(text) / 20:
        raise InputError(f"{path.name} is not text, nor of another type that can be read.")
    newlines = IncrementalNewlineDecoder(None, translate=True)
    return newlines.decode(text.replace("\0", ""), final=True), encoding


def read_text(path: Path) -> str:
    return decode(path)[0]
