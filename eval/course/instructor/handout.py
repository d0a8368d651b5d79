"""The copy of the project that students get."""

import os
import shutil
import subprocess
from fnmatch import fnmatch
from pathlib import Path

from eval.base.provenance import PROJECT
from tools.base.errors import InputError
from tools.base.temporary import TemporaryFolder

SOLUTIONS = Path("tests", "exercises")
# Nothing else at the top level is copied, since an instructor may commit tasks and keys there.
HANDED_OUT = """
    agent benchmarks cli docs eval examples exercises tests tools ui .ci .github
    app.py CHANGELOG.md Dockerfile LICENSE README.md packages.txt pyproject.toml requirements.txt
    requirements-dev.txt .dockerignore .gitattributes .gitignore .pre-commit-config.yaml
"""
PRIVATE = (".env", "*submissions.sqlite*")
GENERATED = ("__pycache__", ".*_cache", ".hypothesis", ".DS_Store", ".venv", "*.egg-info")
_NEEDS_GIT = (
    "A handout holds only what git tracks. Use a clone, or run `git init` and `git add` the files "
    "that are for students."
)


def require_checkout(project: Path) -> None:
    if not (project / "exercises").is_dir():
        raise InputError(
            "The exercises are not part of an installed package.",
            "Clone the project, and run `pip install -e . -r requirements-dev.txt` in it.",
        )


def make_handout(target: Path, project: Path = PROJECT) -> list[Path]:
    """Copy the files that git tracks, except the solutions, to a new folder or a new .zip file.

    Return what else was left out, apart from caches.
    """
    require_checkout(project)
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise InputError(f"{target} already exists.", "Name a new folder or a new .zip file.")
    tracked = _git_files(project, "--cached")
    if not tracked:
        raise InputError(f"Git tracks no file in {project}.", _NEEDS_GIT)
    untracked = _git_files(project, "--others", "--directory", "--no-empty-directory")
    files = {path for path in tracked if _is_for_students(path, project.resolve())}
    try:
        with TemporaryFolder() as scratch:
            copy = scratch / "gaia-agent"
            copy.mkdir()
            for path in files:
                (copy / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(project / path, copy / path)
            if target.suffix.lower() == ".zip":
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(shutil.make_archive(str(copy), "zip", scratch, copy.name), target)
            else:
                shutil.copytree(copy, target, dirs_exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror or error}.") from error
    return [
        path
        for path in sorted((tracked | untracked) - files)
        if not (path.is_relative_to(SOLUTIONS) or _matches(path, GENERATED))
    ]


def _git_files(project: Path, *flags: str) -> set[Path]:
    try:
        done = subprocess.run(["git", "ls-files", "-z", *flags], cwd=project, capture_output=True)
    except FileNotFoundError:
        raise InputError("Git is not installed.", _NEEDS_GIT) from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()
        raise InputError(f"Git cannot list the files in {project}: {reason}", _NEEDS_GIT)
    return {Path(os.fsdecode(name)) for name in done.stdout.split(b"\0") if name}


def _is_for_students(path: Path, project: Path) -> bool:
    file = project / path
    return (
        path.parts[0] in HANDED_OUT.split()
        and not path.is_relative_to(SOLUTIONS)
        and not _matches(path, PRIVATE + GENERATED)
        and file.is_file()
        and file.resolve() == file  # A link could lead to anything on the instructor's disk.
    )


def _matches(path: Path, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(part, pattern) for part in path.parts for pattern in patterns)
