"""The script of the child process. It talks to its parent in JSON Lines."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import json
import os
import sys
from collections.abc import Callable, Sequence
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


class AfterImport:
    """An import hook that passes a package to `then`, if the agent ever imports it."""

    def __init__(self, name: str, then: Callable[[Any], object]) -> None:
        self._name, self._then, self._is_searching = name, then, False

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self._name or self._is_searching:
            return None
        self._is_searching = True
        spec: Any = importlib.util.find_spec(name)
        self._is_searching = False
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def exec_module(module: ModuleType) -> None:
                execute(module)
                self._then(module)

            spec.loader.exec_module = exec_module
        return spec  # type: ignore[no-any-return]


def without_page(gradio: Any) -> None:
    """Let the course's app.py build its page, with no login, and never start it."""
    if blocks := getattr(gradio, "Blocks", None):
        blocks.expects_oauth = False
        blocks.launch = lambda *args, **options: (None, "", None)
        blocks.block_thread = lambda page: None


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

    def load() -> tuple[Any, str | None]:
        sys.path[:0] = setup["folders"]
        sys.meta_path.insert(0, PackageFinder(setup["packages"]))
        sys.argv = [setup["file"] or setup["module"]]
        if setup["file"] and "." not in setup["module"]:
            found = import_file(setup["module"], setup["file"])
        else:
            found = importlib.import_module(setup["module"])
        for name in setup["name"].split("."):
            owner, found = found, getattr(found, name)
        is_method = inspect.isclass(owner) and inspect.isfunction(
            inspect.getattr_static(owner, name)
        )
        return (owner, name) if is_method else (found, None)

    references = importlib.import_module("_gaia_host.references")
    references.hide(setup["hidden"], lambda: serve.watch.tell("refused"))
    sys.meta_path.insert(0, AfterImport("smolagents", serve.watch.wrap_classes))
    sys.meta_path.insert(0, AfterImport("gradio", without_page))
    clients = importlib.import_module("_gaia_host.clients")
    sys.meta_path[:0] = [AfterImport(name, clients.wrap_package) for name in clients.PACKAGES]
    serve.serve(load, serve.Parent(send, receive, plain))


if __name__ == "__main__":
    main()
