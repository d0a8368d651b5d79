"""A damaged file and a bug in a reader are told apart."""

import colorsys
from contextlib import closing
from pathlib import Path

import pytest

from tools import InputError, read_file
from tools.base.document import Source
from tools.base.errors import ReaderError
from tools.base.markdown import markdown_table
from tools.files import text
from tools.files.parse import parse_to_json
from tools.sandbox.worker import Worker


@pytest.mark.parametrize(
    ("reader", "words"),
    [
        (lambda source: markdown_table([[1]]), "bug in gaia-agent.*AttributeError.*markdown, line"),
        (lambda source: int("x"), "bug in gaia-agent.*ValueError"),
        (lambda source: colorsys.rgb_to_hls(1, 2, "3"), "library colorsys failed on a.txt"),
    ],
)
def test_a_bug_is_not_called_damage(reader, words, monkeypatch):
    Path("a.txt").write_bytes(b"Sound")
    monkeypatch.setattr(text, "read", reader)
    with pytest.raises(ReaderError, match=words) as caught:
        read_file("a.txt")
    assert "is damaged" not in str(caught.value)


def test_the_worker_tells_them_apart_too(tmp_path):
    (tmp_path / "a.zip").write_bytes(b"PK\x03\x04 cut off")
    with closing(Worker(tmp_path, lambda: None)) as worker:
        with pytest.raises(InputError, match=r"a\.zip is damaged") as caught:
            worker.call(parse_to_json, Source(tmp_path / "a.zip", tmp_path))
        assert not isinstance(caught.value, ReaderError)
        with pytest.raises(ReaderError, match=r"bug in gaia-agent.*AttributeError") as caught:
            worker.call(markdown_table, [[1]])
        assert "report" in caught.value.next_step
