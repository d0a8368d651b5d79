import sys

import pytest

from tests.helpers import start

OWNER = """
import os, sys
from tools.base.temporary import remove_all
from tools.base.workspace import Workspace
workspace = Workspace()
workspace.save("notes.txt", b"kept")
(workspace.root / "closed").mkdir(mode=0)
print(workspace.root, flush=True)
"""


@pytest.fixture
def temp(tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    return tmp_path / "temp"


def owner(then):
    return start(command=[sys.executable, "-c", OWNER + then])


def finish(then=""):
    with owner(then) as process:
        process.stdout.read()
        assert process.wait() == 0


def test_the_next_process_removes_only_what_a_dead_owner_left(temp):
    (temp / "work-of-mine").mkdir()
    with owner("import time; time.sleep(60)") as alive:
        kept = alive.stdout.readline().strip()
        finish("os._exit(0)")
        with owner("import time; time.sleep(60)") as killed:
            killed.stdout.readline()
            killed.kill()
        assert len(list(temp.iterdir())) == 3
        finish()
        assert [str(file.parent) for file in temp.glob("*/*/notes.txt")] == [kept]
        assert len(list(temp.iterdir())) == 2
        alive.kill()
    finish()
    assert [folder.name for folder in temp.iterdir()] == ["work-of-mine"]


def test_a_link_is_not_followed(temp, tmp_path):
    finish("os._exit(0)")
    moved = next(temp.iterdir()).rename(tmp_path / "moved")
    (temp / "work-link").symlink_to(moved)
    finish()
    assert (temp / "work-link/files/notes.txt").read_bytes() == b"kept"


def test_remove_all_leaves_nothing_before_a_hard_exit(temp):
    finish("remove_all(); os._exit(0)")
    assert not list(temp.iterdir())
