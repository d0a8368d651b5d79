"""The copy of the project that students get."""

import shutil
from pathlib import Path

from tools.base.errors import InputError
from tools.base.temporary import TemporaryFolder

PROJECT = Path(__file__).parents[3]
SOLUTIONS = Path("tests", "exercises")
# Only these are copied, which leaves out an instructor's tasks, keys, runs and git history.
HANDED_OUT = """
    agent benchmarks cli docs eval examples exercises tests tools ui .ci .github
    app.py Dockerfile LICENSE README.md packages.txt pyproject.toml requirements.txt
    requirements-dev.txt .dockerignore .gitattributes .gitignore .pre-commit-config.yaml
"""
NOT_COPIED = shutil.ignore_patterns(
    "__pycache__", ".*_cache", ".hypothesis", ".DS_Store", ".env", "*submissions.sqlite*"
)


def require_checkout(project: Path) -> None:
    if not (project / "exercises").is_dir():
        raise InputError(
            "The exercises are not part of an installed package.",
            "Clone the project, and run `pip install -e . -r requirements-dev.txt` in it.",
        )


def make_handout(target: Path, project: Path = PROJECT) -> None:
    """Copy the project without the solutions, to a new folder or a new .zip file."""
    require_checkout(project)
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise InputError(f"{target} already exists.", "Name a new folder or a new .zip file.")
    try:
        with TemporaryFolder() as scratch:
            copy = scratch / "gaia-agent"
            copy.mkdir()
            for name in HANDED_OUT.split():
                if (project / name).is_dir():
                    shutil.copytree(project / name, copy / name, ignore=NOT_COPIED)
                elif (project / name).is_file():
                    shutil.copy(project / name, copy)
            if (copy / SOLUTIONS).exists():
                shutil.rmtree(copy / SOLUTIONS)
            if target.suffix.lower() == ".zip":
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(shutil.make_archive(str(copy), "zip", scratch, copy.name), target)
            else:
                shutil.copytree(copy, target, dirs_exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror or error}.") from error
