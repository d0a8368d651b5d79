"""Put a student's files and the instructor's checks together in one copy of the project."""

import os
import shutil
from pathlib import Path, PurePosixPath

from eval.base.provenance import OUR_PACKAGES
from eval.course.instructor.handout import GENERATED, PRIVATE
from eval.course.zips import check_size, unzip
from tools.base.errors import InputError

MAX_FILES = 20_000
MAX_BYTES = 500_000_000
# These decide whether a check passes, so a student's changes to them are not used.
_INSTRUCTORS = ("eval", "exercises", "tests")
_NOT_COPIED = shutil.ignore_patterns(*GENERATED, *PRIVATE)
_NOT_WORK = ("__pycache__", "node_modules", "site-packages", "venv")


def assemble(submission: Path | None, project: Path, checks: Path, target: Path) -> None:
    """Copy `project` to `target`, copy `submission` over it, and add `checks` as exercises/."""
    for package in OUR_PACKAGES:
        shutil.copytree(project / package, target / package, ignore=_NOT_COPIED)
    # The checks import the tests' helpers. Subfolders are left out, since one holds the solutions.
    (target / "tests").mkdir()
    for helper in (project / "tests").glob("*.py"):
        shutil.copy(helper, target / "tests")
    (target / "exercises").mkdir()
    shutil.copy(project / "exercises" / "conftest.py", target / "exercises")
    shutil.copytree(checks, target / "exercises", ignore=_NOT_COPIED, dirs_exist_ok=True)
    if submission is None:
        return
    try:
        _add(submission, target)
    except OSError as error:
        raise InputError(f"{submission.name} cannot be copied: {error.strerror}.") from error


def _add(submission: Path, target: Path) -> None:
    if submission.is_file() and submission.suffix.lower() == ".zip":
        unzip(submission, target, _select, max_files=MAX_FILES, max_bytes=MAX_BYTES)
        return
    if not submission.is_dir():
        raise InputError(f"{submission.name} is neither a folder nor a .zip file.")
    paths = _files_in(submission)
    zips = [path for path in paths if path.suffix.lower() == ".zip" and len(path.parts) == 1]
    if len(zips) == 1 and not any(_homework_root(path) for path in paths):
        # Course websites give each student a folder, which holds what they uploaded.
        if any(_project_root(path) for path in paths):
            _copy(submission, paths, target)
        _add(submission / zips[0], target)
    else:
        _copy(submission, paths, target)


def _copy(folder: Path, paths: list[PurePosixPath], target: Path) -> None:
    wanted = _select(paths)
    sizes = [(folder / path).stat().st_size for path in wanted]
    check_size(folder, sizes, max_files=MAX_FILES, max_bytes=MAX_BYTES)
    for path, new_path in wanted.items():
        (target / new_path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / path, target / new_path)


def _files_in(folder: Path) -> list[PurePosixPath]:
    """List the files, but no links: one could lead to the solutions or another student's work."""
    paths = []
    for parent, folders, files in os.walk(folder):
        folders[:] = filter(_may_be_work, folders)
        for file in (Path(parent, name) for name in files):
            if file.is_file() and not file.is_symlink():
                paths.append(PurePosixPath(file.relative_to(folder).as_posix()))
    return paths


def _select(paths: list[PurePosixPath]) -> dict[PurePosixPath, PurePosixPath]:
    """Map each wanted file to its path in the project.

    A submission may be a whole fork, the folder homework/, or only that folder's content.
    """
    paths = [path for path in paths if all(map(_may_be_work, path.parts))]
    if not paths:
        raise InputError("The submission holds no files.")
    roots = [root for path in paths if (root := _homework_root(path) or _project_root(path))]
    if not roots:
        common = os.path.commonpath([path.parent for path in paths]).replace(os.sep, "/")
        return {path: "homework" / path.relative_to(common) for path in paths}
    root = min(roots, key=lambda root: len(root.parts))
    places = {}
    for path in paths:
        if path.is_relative_to(root):
            top, *rest = path.relative_to(root).parts
            if top.lower() not in _INSTRUCTORS:
                places[path] = PurePosixPath(
                    "homework" if top.lower() == "homework" else top, *rest
                )
    return places


def _homework_root(path: PurePosixPath) -> PurePosixPath | None:
    """Return the parent of homework/ if `path` is inside homework/, or else None."""
    return next(
        (folder.parent for folder in path.parents if folder.name.lower() == "homework"), None
    )


def _project_root(path: PurePosixPath) -> PurePosixPath | None:
    """Return the project's root folder if `path` is a file in agent/postprocess/, or else None."""
    return path.parents[2] if path.match("agent/postprocess/*") else None


def _may_be_work(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_WORK
