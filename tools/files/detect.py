"""Detect a file's type from its content. The extension mainly decides between kinds of text."""

import re
import tarfile
import zipfile
from pathlib import Path

from tools.base import limits
from tools.base.document import Source
from tools.base.errors import InputError, password_error
from tools.base.text import identify
from tools.files.data.delimited import looks_like_table

OLE = b"\xd0\xcf\x11\xe0"
# In these tables, each value is a module in `tools` with `read(source) -> Document`.
_BY_START = {
    rb"\A(?:\xef\xbb\xbf)?\s*%PDF-": "files.pdf",
    rb"\A(?:\xef\xbb\xbf)?\s*\{\\rtf": "files.documents.rtf",
    rb"\ASQLite format 3\0|\APAR1[\0-\x1f]": "files.data.databases",
    rb"\A\x1f\x8b\x08|\ABZh\d1AY|\A\xfd7zXZ": "files.archive",
    rb"(?s)\A....ftyp(?:hei[cxms]|hev[cx]|mif1|msf1|avif)": "media.image",
}
_BY_ROOT = {
    "workbook": "files.sheets.xlsx",
    "document": "files.documents.word",
    "presentation": "files.documents.slides",
}
_BY_PACKAGE_TYPE = {
    b"opendocument.spreadsheet": "files.sheets.ods",
    b"opendocument.text": "files.documents.open_document",
    b"opendocument.presentation": "files.documents.open_document",
    b"epub+zip": "files.documents.epub",
}
_BY_STREAM = {
    "WordDocument": "files.documents.doc",
    "PowerPoint Document": "files.documents.ppt",
    "Workbook": "files.sheets.xls",
    "Book": "files.sheets.xls",
    "__properties_version1.0": "files.mail",
}
_BY_MIME = {"image": "media.image", "audio": "media.recording", "video": "media.recording"}
_MAYBE_TABLE = ("", ".txt", ".tab", ".xls", ".xlsx", ".ods", ".dat", ".bin")
_RECORDING_SUFFIXES = (".mp3", ".aac", ".wma", ".amr", ".wmv", ".flv", ".mpg", ".mov", ".ts")
_MAIL_HEADERS = re.compile(r"(?:From [^\n]*\n)?(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*)+")


def reader_for(source: Source) -> str:
    return f"tools.{_reader(source.path)}"


def _reader(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(65_536)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_reader(path)
    if head.startswith(OLE):
        return _ole_reader(path)
    for start, name in _BY_START.items():
        if re.match(start, head):
            return name
    if head[257:262] == b"ustar" and tarfile.is_tarfile(path):
        return "files.archive"
    # Some programs write a few lines before the PDF header.
    if re.search(rb"%PDF-\d\.\d\s", head[:1024]) and re.search(rb"\d 0 obj", head):
        return "files.pdf"

    found = identify(head)
    mime = found["mime_type"] or ""
    # Check for text first, since "BMI,age" starts like a bitmap and "ID3," like an MP3.
    if found["encoding"] or not any(0 < byte < 8 for byte in head[:4096]):
        return _text_reader(
            head.decode(found["encoding"] or "utf-8", "replace"), path.suffix.lower()
        )
    if reader := _BY_MIME.get(mime.partition("/")[0]):
        return reader
    # An MP3 without tags, and a few older formats, have no reliable signature.
    if head[0] == 0xFF or head[4:8] == b"ftyp" or path.suffix.lower() in _RECORDING_SUFFIXES:
        return _BY_MIME["audio"]
    raise InputError(f"{path.name} is damaged, or of a type that cannot be read ({mime}).")


def _text_reader(text: str, suffix: str) -> str:
    start = text.lstrip("\ufeff \t\r\n")
    headers = _MAIL_HEADERS.match(start)
    if headers and (suffix == ".eml" or re.search(r"(?im)^mime-version:", headers[0])):
        return "files.text" if suffix == ".mbox" else "files.mail"
    if suffix in (".xls", ".doc") and re.match(r"(?is)(?=<).{0,500}<(?:html|table)\b", start):
        return "files.html"
    if start.startswith(("<!", "<?", "<html", '{"', "[{")):
        return "files.text"
    is_table = suffix in (".csv", ".tsv") or (suffix in _MAYBE_TABLE and looks_like_table(text))
    return "files.data.delimited" if is_table else "files.text"


def _zip_reader(path: Path) -> str:
    """Choose the reader for a zip. Office files, OpenDocument files and e-books are zips too."""
    from tools.files.office.package import Package

    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check(path.name, size, limits.MAX_UNPACKED_BYTES, "bytes unpacked")
        package, manifest = Package(archive), "META-INF/manifest.xml"
        if any(member.flag_bits & 1 for member in archive.infolist()) or (
            manifest in package and b"encryption-data" in package.read(manifest)
        ):
            raise password_error(path)
        if main := package.main_part():
            if main.endswith(".bin"):
                return "files.sheets.xlsb"
            return _BY_ROOT.get(package.root_tag(main), "files.archive")
        stated = package.read("mimetype") if "mimetype" in package else b""
    found = (reader for kind, reader in _BY_PACKAGE_TYPE.items() if kind in stated)
    return next(found, "files.archive")


def _ole_reader(path: Path) -> str:
    """Choose the reader for an OLE file: an old or encrypted Office file, or Outlook mail."""
    import olefile

    with path.open("rb") as raw, olefile.OleFileIO(raw) as file:
        if file.exists("EncryptedPackage"):
            raise password_error(path)
        for stream, reader in _BY_STREAM.items():
            if file.exists(stream):
                return reader
    raise InputError(f"{path.name} is damaged, or an Office file of a type that cannot be read.")
