import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers import start
from tools.base.temporary import replacing, write_atomically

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


def test_a_write_that_fails_leaves_the_old_content_and_no_draft(tmp_path):
    def chunks():
        yield b"new"
        raise OSError("The disk is full.")

    write_atomically(tmp_path / "a", b"old")
    with pytest.raises(OSError, match="full"):
        write_atomically(tmp_path / "a", chunks())
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"old"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions.")
def test_a_file_keeps_its_permissions_and_its_draft_is_private(tmp_path):
    (tmp_path / "a").touch(0o640)
    with replacing(tmp_path / "a") as draft:
        draft.write_text("new")
        assert draft.stat().st_mode & 0o077 == 0
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o640


def test_a_folder_holds_nothing_from_a_write_that_was_killed(tmp_path):
    (tmp_path / "model.partial").mkdir()
    (tmp_path / "model.partial" / "stale").touch()
    with replacing(tmp_path / "model") as draft:
        draft.mkdir()
        (draft / "weights").touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "weights"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses two renames at once.")
def test_writers_of_a_shared_file_never_mix_their_content(tmp_path):
    def write(number):
        write_atomically(tmp_path / "a", [bytes([number]) * 9000] * 5, shared=True)
        return (tmp_path / "a").read_bytes()

    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(write, range(20)))
    assert {(len(data), len(set(data))) for data in seen} == {(45_000, 1)}
