"""A git repository of the project, whether or not the tests run in one."""

import shutil
import subprocess

from eval.course.instructor.handout import GENERATED, HANDED_OUT
from tests.helpers import ROOT, skip_outside_ci


def git(folder, *args):
    if not shutil.which("git"):
        skip_outside_ci("Git is not installed.")
    subprocess.run(["git", *args], cwd=folder, check=True, capture_output=True)


def make_checkout(folder):
    folder.mkdir()
    for name in HANDED_OUT.split():
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns(*GENERATED))
        elif (ROOT / name).is_file():
            shutil.copy(ROOT / name, folder)
    git(folder, "init")
    git(folder, "add", ".")
    return folder
