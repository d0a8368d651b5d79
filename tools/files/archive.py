"""Zip and tar archives, and compressed files: unpacked, listed, and each member read."""

import bz2
import filecmp
import gzip
import lzma
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from tools.base import limits
from tools.base.document import Document, Source
from tools.base.errors import InputError
from tools.files.parse import parse

MEMBERS_READ = 50
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]')
_DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}


def read(source: Source) -> Document:
    _check_depth(source)
    return read_members(source, _unpack(source))


def _check_depth(source: Source) -> None:
    unit = "archives that contain an archive"
    limits.check(source.path.name, source.depth, limits.MAX_NESTING - 1, unit)


def read_members(source: Source, paths: list[Path]) -> Document:
    """List the members and read the first ones. An unreadable member does not stop the rest."""
    _check_depth(source)
    members = [replace(source, path=path, depth=source.depth + 1) for path in paths]
    listing = "\n".join(f"- {m.name} ({m.path.stat().st_size:,} bytes)" for m in members)
    sections, parts = [listing], [listing]
    loads: dict[str, Document] = {}
    scanned, is_abridged = 0, False
    # Read only two members of a nested archive, or a zip bomb would multiply the work.
    for member in members[: MEMBERS_READ if source.depth == 0 else 2]:
        ocr = source.ocr and scanned < limits.PICTURES_PER_CALL
        try:
            document = parse(replace(member, pages=(), times=(), look=False, ocr=ocr))
        except InputError as error:
            document = Document(str(error), "unreadable")
        if document.visual or document.scanned:
            scanned += 1
        is_abridged = is_abridged or document.is_abridged
        heading = f"## {member.name} ({document.kind})"
        sections.append(f"{heading}\n{document.text.strip()}")
        parts.append("\n".join([heading, *(document.parts or [document.text.strip()])]))
        if document.load:  # Only the first table is loaded as `df`, and the first JSON as `data`.
            names = re.findall(r"(?m)^(\w+) = ", document.load)
            if loads.keys().isdisjoint(names):
                loads |= dict.fromkeys(names, document)
    if len(sections) <= len(members):
        sections.append("(The other files are not shown. Call read_file on each.)")
    kind = f"archive of {len(members)} files, already unpacked"
    load = "\n".join(dict.fromkeys(loaded.load for loaded in loads.values()))
    note = " ".join(dict.fromkeys(loaded.note for loaded in loads.values() if loaded.note))
    notable = any(loaded.notable for loaded in loads.values())
    text = "\n\n".join(sections)
    return Document(text, kind, load, parts, note=note, notable=notable, is_abridged=is_abridged)


def _unpack(source: Source) -> list[Path]:
    """Unpack beside the archive, or into a separate folder if that would overwrite a file."""
    with tempfile.TemporaryDirectory(dir=source.folder) as staging:
        names = _extract(source.path, Path(staging))
        home = (source.folder / source.name).parent
        if not all(_is_free(home / name, Path(staging, name)) for name in names):
            home = source.extras
        for name in names:
            if not (home / name).resolve().is_relative_to(source.folder):
                raise InputError(f"{name} cannot be unpacked: a link leads out of the folder.")
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            Path(staging, name).replace(home / name)
    return [home / name for name in names]


def _is_free(target: Path, member: Path) -> bool:
    if target.exists():
        return target.is_file() and filecmp.cmp(target, member, shallow=False)
    return not any(parent.is_file() for parent in target.parents)


def _extract(path: Path, folder: Path) -> list[PurePosixPath]:
    names: dict[PurePosixPath, None] = {}
    written = 0
    for stored, size, file in _members(path):
        name = PurePosixPath(_NOT_ON_WINDOWS.sub("_", stored.replace("\\", "/").lstrip("/")))
        if ".." in name.parts:
            raise InputError(f"{path.name} holds a path that leads outside: {stored}")
        if "__MACOSX" in name.parts or name.name.startswith(("._", ".DS_Store")):
            continue
        names[name] = None
        limits.check(path.name, written + size, limits.MAX_UNPACKED_BYTES, "bytes unpacked")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with file, (folder / name).open("wb") as target:
            while chunk := file.read(2**20):
                written += target.write(chunk)
                limits.check(path.name, written, limits.MAX_UNPACKED_BYTES, "bytes unpacked")
    return list(names)


def _members(path: Path) -> Iterator[tuple[str, int, Any]]:
    """Each regular file's name, declared size and content. Links and devices are left out."""
    with path.open("rb") as file:
        signature = file.read(2)
    if signature == b"PK" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            limits.check(path.name, len(archive.infolist()), limits.MAX_MEMBERS, "members")
            for info in archive.infolist():
                if not info.is_dir():
                    yield info.filename, info.file_size, archive.open(info)
    elif tarfile.is_tarfile(path) and _has_members(path):
        with tarfile.open(path) as tar:
            for count, entry in enumerate(tar, 1):
                limits.check(path.name, count, limits.MAX_MEMBERS, "members")
                if entry.isfile():
                    yield entry.name, entry.size, tar.extractfile(entry)
    else:
        yield path.stem, 0, _DECOMPRESSORS[signature](path)


def _has_members(path: Path) -> bool:
    """Whether the tar has members. Compressed data that starts with zeros opens as an empty tar."""
    with tarfile.open(path) as tar:
        return tar.next() is not None
