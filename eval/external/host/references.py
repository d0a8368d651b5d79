"""Refuse the agent's process the files that hold reference answers.

This stops an agent that comes across them. It is no sandbox: an audit hook does not see what
another program opens, or a library that opens files in C.
"""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

# The first argument of each is the path of a file whose content becomes readable.
_EVENTS = frozenset({"open", "os.link", "os.rename", "shutil.copyfile", "_winapi.CopyFile2"})
_PAGES = ("report.html", "comparison.html")


def hide(paths: Iterable[str], on_refusal: Callable[[], object]) -> None:
    """From now on, refuse to open `paths`, what is in them, and the files of any run."""
    hidden, home = {Path(path).resolve() for path in paths}, Path.cwd().resolve()

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or isinstance(arguments[0], int):
            return
        file = Path(os.path.realpath(os.fsdecode(arguments[0])))
        if not hidden.isdisjoint((file, *file.parents)) or _is_of_a_run(file, home):
            on_refusal()
            reason = "An agent may not open the reference answers"
            raise PermissionError(errno.EACCES, reason, os.fsdecode(arguments[0]))

    sys.addaudithook(check)


def _is_of_a_run(file: Path, home: Path) -> bool:
    if file.name in _PAGES and any(map(_is_run, file.parent.glob("*"))):  # A sweep's pages.
        return True
    run = next(filter(_is_run, file.parents), None)
    if run and home.is_relative_to(run):  # After `--out .` it also holds the agent's own files.
        return file.suffix == ".jsonl" or file.name in _PAGES or file.parent.name == "traces"
    return bool(run)


def _is_run(folder: Path) -> bool:
    # Unlike `Path.is_file`, this does not raise in a folder that may not be entered.
    return all(os.path.isfile(folder / name) for name in ("run.json", "tasks.jsonl"))  # noqa: PTH113
