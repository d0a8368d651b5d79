"""A tool gets the value that the code passed, or the call is refused."""

import json
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from smolagents import AgentImage, AgentText

from tools.sandbox.arguments import Encoder, decode
from tools.sandbox.executor import CodeError


def carried(value):
    return decode(json.loads(json.dumps(Encoder().encode(value))))


@pytest.mark.parametrize(
    "value",
    [
        {1: (2, 3), (4, 5): {6}, None: frozenset(), "type": "int", "parts": []},
        [float("nan"), float("-inf"), -(10**30), 1j, Decimal("1.50"), Fraction(1, 3), b"\xff\0"],
        [datetime(2020, 1, 2), datetime(2020, 1, 2, 3, tzinfo=UTC), date(2020, 1, 2), time(3)],
        timedelta(days=-1, microseconds=5),
        np.arange(6, dtype="float32").reshape(2, 3).T,
        np.datetime64("2020-01-02"),
        json.loads("[" * 30 + "]" * 30),
    ],
)
def test_a_value_arrives_unchanged(value):
    assert repr(carried(value)) == repr(value)


def test_paths_and_lazy_values_arrive_as_text_and_lists():
    value = [Path("a.txt"), range(2), iter("ab"), {1: 2}.items(), np.int64(3), np.float32(0.1)]
    assert repr(carried(value)) == repr(["a.txt", [0, 1], ["a", "b"], [(1, 2)], 3, 0.1])


def test_tables_arrive_unchanged():
    frame = pd.DataFrame({"name": ["a", None], "n": pd.array([1, None]), 3: [0.5, np.nan]})
    frame["day"] = pd.to_datetime(["2020-01-02", None])
    grouped = pd.DataFrame({"a": ["x", "y"], "b": [1, 2], "c": [3, 4]}).groupby(["a", "b"]).sum()
    for table in (frame, frame[["n"]], frame.iloc[::-1], frame.iloc[:0], grouped):
        pd.testing.assert_frame_equal(carried(table), table)
    pd.testing.assert_series_equal(carried(grouped["c"]), grouped["c"])


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "1", "CMYK", "F"])
@pytest.mark.parametrize("wrap", [lambda image: image, AgentImage], ids=["PIL", "AgentImage"])
def test_an_image_goes_from_tool_to_tool(sandbox, mode, wrap):
    image, got = Image.effect_noise((30, 20), 60).convert("RGB").convert(mode), []
    run = sandbox(draw=lambda: [wrap(image), AgentText("a")], keep=lambda image: got.append(image))
    source = "import sys\nkeep(image=draw()[0])\n'smolagents' in sys.modules"
    assert run(source).logs == "False\n"
    assert (got[0].mode, got[0].size, got[0].tobytes()) == (mode, (30, 20), image.tobytes())
    assert got[0].getpalette() == image.getpalette()


def test_a_long_argument_arrives_whole(sandbox):
    run = sandbox(total=sum)
    assert run("final_answer(total(list(range(250_000))))").output == sum(range(250_000))


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("itertools.repeat(None)", "over 5,000,000 values"),
        ("loop", "contains itself"),
        ("object()", "type object cannot be passed"),
        ("Image.new('1', (8000, 8000))", "over 50,000,000 pixels"),
        ("'\\0' * 45_000_000", "over 250 MB"),
    ],
)
def test_what_cannot_arrive_whole_is_refused(sandbox, argument, message):
    got = []
    run = sandbox(keep=got.append)
    run("import itertools\nfrom PIL import Image\nloop = []\nloop.append(loop)")
    with pytest.raises(CodeError, match=f"keep was not called.*{message}"):
        run(f"keep({argument})")
    assert not got
    assert run("len(loop)").logs == "1\n"
