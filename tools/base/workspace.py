"""The folder in which one attempt works."""

import re
import shutil
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path

from tools.base.errors import InputError
from tools.base.temporary import TemporaryFolder

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


class Workspace:
    """A temporary folder, made on first use. Tools reach files only through `resolve`."""

    @cached_property
    def _folder(self) -> TemporaryFolder:
        return TemporaryFolder()

    @property
    def root(self) -> Path:
        return self._folder.path

    def add(self, source: Path) -> Path:
        """Copy a file in. GAIA names files after the task's id, which the model must not see."""
        name = f"attachment{source.suffix}" if _UUID.search(source.stem) else source.name
        try:
            return Path(shutil.copyfile(source, self.root / name))
        except OSError as error:
            raise InputError(f"Cannot read the attachment {source}: {error.strerror}.") from error

    def save(self, name: str, data: bytes) -> str:
        """Write a new file, and return the name it got. It never overwrites or follows a link."""
        path = self.root / name
        for number in count(2):
            with suppress(FileExistsError), path.open("xb") as file:
                file.write(data)
                break
            path = self.root / f"{number}-{name}"
        return path.name

    def resolve(self, name: str) -> Path:
        """The file called `name`. Paths and links that lead out of the workspace are refused."""
        path = (self.root / name).resolve()
        if not path.is_relative_to(self.root):
            raise InputError(f"{name} is outside the working folder.")
        if not path.exists():  # An archive's member may be named without its folder.
            matches = [file for file in self.root.rglob("*") if file.name == name]
            if len(matches) == 1:
                return self.resolve(str(matches[0]))
        if not path.is_file():
            present = ", ".join(sorted(entry.name for entry in self.root.iterdir())[:20])
            raise InputError(f"There is no file {name}. The folder holds: {present or 'nothing'}.")
        return path

    def close(self) -> None:
        if folder := self.__dict__.pop("_folder", None):
            folder.close()
