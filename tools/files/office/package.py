"""The zip archive that holds an Office or OpenDocument file's parts."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote

from lxml import etree

from tools.base import limits
from tools.files.office.elements import Element, link_id, tag_of


class Link(NamedTuple):
    kind: str
    """The last word of the relationship's type, which is the same in Strict and ordinary files."""
    part: str


class Package:
    """Gives access to the parts. Like Office, it ignores case and slash direction in names."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {_key(member.filename): member for member in archive.infolist()}
        self._edited: dict[str, Element] = {}

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._members

    def __iter__(self) -> Iterator[str]:
        return (member.filename for member in self._members.values())

    def open(self, part: str) -> IO[bytes]:
        if part not in self:
            raise zipfile.BadZipFile(f"its part {part} is missing")
        return self._archive.open(self._members[_key(part)])

    def read(self, part: str) -> bytes:
        with self.open(part) as file:
            size = self._members[_key(part)].file_size
            limits.check(f"The part {part}", size, limits.MAX_TEXT_BYTES, "bytes")
            return file.read()

    def xml(self, part: str) -> Element:
        return etree.fromstring(self.read(part).lstrip(), etree.XMLParser(resolve_entities=False))

    def root_tag(self, part: str) -> str:
        with self.open(part) as xml:
            _, root = next(etree.iterparse(xml, events=["start"], resolve_entities=False))
        return tag_of(root)

    def links(self, part: str = "") -> dict[str, Link]:
        """The parts that `part` refers to, by id. Those outside the file are left out."""
        folder, listing = posixpath.dirname(part), _links_part(part)
        links = {}
        for entry in self.xml(listing).iter("{*}Relationship") if listing in self else ():
            if entry.get("TargetMode") != "External":
                target = posixpath.join("/", folder, entry.get("Target", "").replace("\\", "/"))
                kind = entry.get("Type", "").rpartition("/")[2]
                links[entry.get("Id")] = Link(kind, posixpath.normpath(target).lstrip("/"))
        return links

    def linked(self, part: str, *kinds: str) -> list[str]:
        return [link.part for link in self.links(part).values() if link.kind in kinds]

    def main_part(self) -> str:
        """The name of the workbook, document or presentation part, or "" if there is none."""
        usual = ["xl/workbook.xml", "xl/workbook.bin", "word/document.xml", "ppt/presentation.xml"]
        found = [part for part in usual if part in self] or self.linked("", "officeDocument")
        return next((part for part in found if part in self), "")

    def check_links(self, part: str) -> None:
        """If `part`'s list of links is damaged, raise once. Later calls then see no links."""
        try:
            self.links(part)
        except etree.XMLSyntaxError:
            del self._members[_key(_links_part(part))]
            raise

    def replace(self, part: str, root: Element) -> None:
        """Use `root` for this part in `edited`. The file itself is never changed."""
        self._edited[_key(part)] = root

    def edited(self) -> bytes:
        """A copy of the zip with the replaced parts. Audio and video are left out for size."""
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=0) as archive:
            for key, member in self._members.items():
                name = member.filename.replace("\\", "/")
                if key in self._edited:
                    archive.writestr(name, etree.tostring(self._edited[key], encoding="utf-8"))
                elif not key.endswith((".mp4", ".mov", ".wmv", ".avi", ".mp3", ".m4a", ".wav")):
                    try:
                        archive.writestr(name, self._archive.read(member))
                    except (zipfile.BadZipFile, zlib.error):  # The reader reports it as missing.
                        continue
        return copy.getvalue()


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    with zipfile.ZipFile(path) as archive:
        yield Package(archive)


def linked_part(links: dict[str, Link], element: Element) -> str:
    """The part that the element's `r:id` refers to."""
    if (link := links.get(link_id(element))) is None:
        raise zipfile.BadZipFile("its part is missing")
    return link.part


def _links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _key(part: str) -> str:
    return unquote(part).replace("\\", "/").lstrip("/").lower()
