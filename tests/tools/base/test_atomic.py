import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tools.base.atomic import replacing, write_atomically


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
