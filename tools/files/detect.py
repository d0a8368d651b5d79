"""Tell a file's type by its content. The extension only settles what kind of text it is."""

import re
import tarfile
import zipfile

from tools.base import limits
from tools.base.errors import InputError
from tools.base.text import identify
from tools.files.delimited import looks_like_table
from tools.files.document import Source

# Each value is a module with `read(source) -> Document`.
_BY_ROOT = {
    "workbook": "tools.files.sheets.xlsx",
    "document": "tools.files.word",
    "presentation": "tools.files.slides",
}
_BY_MIME = {
    "image": "tools.media.image",
    "audio": "tools.media.recording",
    "video": "tools.media.recording",
}
_MAYBE_TABLE = ("", ".txt", ".tab", ".xls", ".xlsx", ".ods", ".dat", ".bin")
_RECORDING_SUFFIXES = (".mp3", ".aac", ".wma", ".amr", ".wmv", ".flv", ".mpg", ".mov", ".ts")
_COMPRESSED = re.compile(rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ")
_OLE = b"\xd0\xcf\x11\xe0"


def reader_for(source: Source) -> str:
    path = source.path
    with path.open("rb") as file:
        head = file.read(65_536)
    if head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-"):
        return "tools.files.pdf"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_reader(source)
    if head.startswith(_OLE):
        return _ole_reader(source)
    if _COMPRESSED.match(head) or (head[257:262] == b"ustar" and tarfile.is_tarfile(path)):
        return "tools.files.archive"

    found = identify(head)
    mime = found["mime_type"] or ""
    # "BMI,age" starts like a bitmap, and "ID3," like an MP3.
    is_binary = not found["encoding"] and any(0 < byte < 8 for byte in head[:4096])
    if not is_binary:
        text = head.decode(found["encoding"] or "utf-8", "replace")
        suffix = path.suffix.lower()
        is_table = suffix in (".csv", ".tsv") or (suffix in _MAYBE_TABLE and looks_like_table(text))
        is_table = is_table and not text.lstrip().startswith(("<!", "<?", "<html", '{"', "[{"))
        return "tools.files.delimited" if is_table else "tools.files.text"
    if reader := _BY_MIME.get(mime.partition("/")[0]):
        return reader
    # An MP3 without tags, and a few older formats, have no signature to speak of.
    if head[0] == 0xFF or head[4:8] == b"ftyp" or path.suffix.lower() in _RECORDING_SUFFIXES:
        return _BY_MIME["audio"]
    raise InputError(f"{path.name} is damaged, or of a type that cannot be read ({mime}).")


def _zip_reader(source: Source) -> str:
    """Office and OpenDocument files are zip archives too."""
    name = source.path.name
    with zipfile.ZipFile(source.path) as archive:
        members = set(archive.namelist())
        size = sum(member.file_size for member in archive.infolist())
        limits.check(name, size, limits.MAX_UNPACKED_BYTES, "bytes unpacked")
        is_open_document = {"mimetype", "META-INF/manifest.xml"} <= members
        if any(member.flag_bits & 1 for member in archive.infolist()) or (
            is_open_document and b"encryption-data" in archive.read("META-INF/manifest.xml")
        ):
            raise InputError(f"{name} is protected by a password.")
        if is_open_document:
            if b"spreadsheet" not in archive.read("mimetype"):
                raise InputError(f"{name} cannot be read. Save it as .docx, .pptx or PDF.")
            return "tools.files.sheets.ods"
        return _office_reader(archive) or "tools.files.archive"


def _office_reader(archive: zipfile.ZipFile) -> str | None:
    from tools.files.office.package import Package

    package = Package(archive)
    main = package.main_part()
    if main.endswith(".bin"):
        return "tools.files.sheets.xlsb"
    return _BY_ROOT.get(package.root_tag(main)) if main else None


def _ole_reader(source: Source) -> str:
    """The container of old Office files, and of new ones that are encrypted."""
    data = source.path.read_bytes()
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(f"{source.path.name} is protected by a password.")
    if any(stream.encode("utf-16-le") in data for stream in ("WordDocument", "PowerPoint Doc")):
        raise InputError(f"{source.path.name} is an old Office file. Save it as .docx or .pptx.")
    return "tools.files.sheets.xls"
