"""The script of the child process. It talks to its parent in JSON Lines."""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any


class PackageFinder:
    """An import hook that picks the folder for names that the user and we may both use."""

    def __init__(self, folders: dict[str, str]) -> None:
        self._folders = folders

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self._folders[name]]) if name in self._folders else None


def import_file(name: str, file: str | Path) -> Any:
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)  # A file named like a loaded module does not replace it.
    spec.loader.exec_module(module)
    return module


def main() -> None:
    # The agent may print or call `input()`, so messages use copies of stdin and stdout.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(message: dict[str, Any]) -> None:
        outgoing.write(json.dumps(message, default=str).encode() + b"\n")
        outgoing.flush()

    def receive() -> Any:
        return json.loads(incoming.readline() or "null")

    setup, here = receive(), Path(__file__).parent
    sys.path[:] = [path for path in sys.path if Path(path).resolve() != here.resolve()]
    import_file("_gaia_host", here / "__init__.py")
    serve = importlib.import_module("_gaia_host.serve")
    plain = import_file("_gaia_plain", setup["plain"]).plain

    def load() -> Any:
        sys.path[:0] = setup["folders"]
        sys.meta_path.insert(0, PackageFinder(setup["packages"]))
        sys.argv = [setup["file"] or setup["module"]]
        if setup["file"] and "." not in setup["module"]:
            found = import_file(setup["module"], setup["file"])
        else:
            found = importlib.import_module(setup["module"])
        for name in setup["name"].split("."):
            found = getattr(found, name)
        return found

    serve.watch.on_import()
    serve.serve(load, serve.Parent(send, receive, plain))


if __name__ == "__main__":
    main()
