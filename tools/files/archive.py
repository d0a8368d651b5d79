"""Zip archives: unpacked, listed, and each member read."""

import zipfile
from collections.abc import Callable
from pathlib import Path

from tools.base.errors import InputError
from tools.files.document import Document

MAX_MEMBERS = 10_000
MAX_UNPACKED_BYTES = 2**30
MAX_MEMBERS_READ = 20


def read(path: Path, folder: Path, read_member: Callable[[Path], Document]) -> Document:
    """Unpack into `folder`. A member that cannot be read is reported, and the rest still are."""
    members = _unpack(path, folder)
    names = [member.relative_to(folder).as_posix() for member in members]
    parts, loads = [], []
    for member, name in zip(members[:MAX_MEMBERS_READ], names, strict=False):
        try:
            document = read_member(member)
        except InputError as error:
            parts.append(f"## {name}\n{error}")
        else:
            parts.append(f"## {name} ({document.kind})\n{document.text.strip()}")
            loads.append(document.load)
    listing = f"Files: {', '.join(names)}"
    kind = f"zip archive of {len(names)} files, already unpacked"
    # The last assignment to a name wins, and that is to be the first member of each kind.
    load = "\n".join({code.rpartition(" = ")[0]: code for code in reversed(loads) if code}.values())
    return Document("\n\n".join([listing, *parts]), kind, load, (listing, *parts))


def _unpack(path: Path, folder: Path) -> list[Path]:
    with zipfile.ZipFile(path) as archive:
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir()
            and not member.filename.startswith("__MACOSX/")
            and not member.filename.endswith(".DS_Store")
        ]
        if any(member.flag_bits & 1 for member in members):
            raise InputError(f"{path.name} is protected by a password.")
        if len(members) > MAX_MEMBERS or sum(m.file_size for m in members) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{path.name} is past the limit of {MAX_MEMBERS:,} files "
                f"or {MAX_UNPACKED_BYTES >> 30} GB unpacked."
            )
        targets = [(folder / member.filename).resolve() for member in members]
        for member, target in zip(members, targets, strict=True):
            if not target.is_relative_to(folder):
                raise InputError(f"{path.name} holds a path that leads outside: {member.filename}")
            if not target.exists():
                archive.extract(member, folder)
    return targets
