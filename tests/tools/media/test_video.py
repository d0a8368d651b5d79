"""Contact sheets and scene changes, on videos that ffmpeg makes."""

import re
from pathlib import Path

import pytest
from PIL import Image

from tests.makers import picture, run
from tools import InputError, read_file
from tools.base.document import Source, Span
from tools.files.parse import parse
from tools.files.read import seconds_in
from tools.media import frames
from tools.media.image import MAX_SIDE, decode

SIZE = "size=320x180:rate=10"


def film(path, graph):
    run("ffmpeg", "-filter_complex", graph, "-pix_fmt", "yuv420p", "-preset", "ultrafast", path)
    return path


def look(path, times):
    return parse(Source(Path(path).absolute(), Path.cwd(), times=seconds_in(times), look=True))


def times_in(document):
    return ", ".join(re.findall("under its time: (.*)", document.text)).split(", ")


@pytest.fixture(scope="module")
def ramp(tmp_path_factory):
    """Its brightness tells the time: it rises by 2 in each of 115 seconds."""
    graph = f"color=black:{SIZE}:d=115,scale=16:9,format=gray,geq=lum=2*T,scale=320:180"
    return film(tmp_path_factory.mktemp("video") / "ramp.mp4", graph)


@pytest.fixture(scope="module")
def cuts(tmp_path_factory):
    """Moving pictures, with cuts at 3, 4.5 and 9 seconds."""
    shots = ["testsrc2=d=3:", "smptebars=d=1.5:", "testsrc=d=4.5:", "testsrc2=d=2:"]
    graph = "".join(f"{shot}{SIZE}[s{n}];" for n, shot in enumerate(shots))
    path = tmp_path_factory.mktemp("video") / "cuts.mkv"
    return film(path, f"{graph}[s0][s1][s2][s3]concat=n=4")


def test_one_sheet_covers_the_whole_video_and_each_frame_is_at_its_time(ramp):
    document = look(ramp, "all")
    (sheet,) = map(decode, document.pictures)
    assert times_in(document) == [f"{n // 60}:{n % 60:02}" for n in range(0, 116, 5)]
    assert max(sheet.size) <= MAX_SIDE
    for index in range(24):
        row, column = divmod(index, 4)
        middle = ((column + 0.5) * sheet.width / 4, (row + 0.5) * sheet.height / 6)
        assert sheet.getpixel(middle)[0] == pytest.approx(10 * index, abs=3)
    assert Image.open(re.search(r"\]\((.*)\)", document.text)[1]).size == sheet.size


@pytest.mark.slow
def test_a_span_with_a_step_and_a_long_list(ramp):
    assert times_in(look(ramp, "1:00-1:01 every 0.5")) == ["1:00", "1:00.5", "1:01"]
    assert times_in(look(ramp, [50, 40, 30, 20, 10])) == ["0:50", "0:40", "0:30", "0:20", "0:10"]
    assert len(look(ramp, [1, 2, 3, 4]).pictures) == 4


def test_past_the_limit_it_says_where_to_go_on(ramp):
    document = look(ramp, "every 1")
    assert (len(document.pictures), len(times_in(document))) == (4, 96)
    assert "Ask again from 1:36 on" in document.text


def test_cuts_are_found_and_movement_is_not_a_cut(cuts):
    assert times_in(look(cuts, "scenes")) == ["0:00", "0:03", "0:04.6", "0:09"]
    assert times_in(look(cuts, "scenes 4-8")) == ["0:04", "0:04.6"]


def test_a_fast_pan_is_one_scene():
    graph = "color=gray:size=160x20:d=4,noise=alls=100,scale=3200:400,crop=320:180:t*500:0"
    assert times_in(look(film("pan.mp4", graph), "scenes")) == ["0:00"]


@pytest.mark.slow
def test_a_file_with_no_index_gives_the_frame_at_each_time(ramp):
    run("ffmpeg", "-i", ramp, "-c", "copy", "ramp.ts")
    shown = map(decode, look("ramp.ts", [110, 0, 37, 74]).pictures)
    assert [frame.getpixel((9, 9))[0] for frame in shown] == pytest.approx([220, 0, 74, 148], abs=3)


def test_a_slow_fade_gives_the_picture_after_it():
    graph = f"smptebars={SIZE}:d=6[a];color=white:{SIZE}:d=6[b];[a][b]xfade=duration=4:offset=2"
    first, after = times_in(look(film("fade.mp4", graph), "scenes"))
    assert first == "0:00"
    assert 5 < seconds_in(after)[0] < 7


def test_a_long_search_says_where_to_go_on(cuts, monkeypatch):
    monkeypatch.setattr(frames, "MAX_SEARCH_PIXELS", 320 * 180 * 55)
    assert "times='scenes 0:05-end'" in look(cuts, "scenes").text


@pytest.mark.slow
def test_with_no_model_that_sees_each_slide_is_read():
    lines = ["North", "South", "West", "East", "Centre"]
    for number in range(len(lines)):
        picture(*lines[: number + 1], size=(640, 360)).save(f"{number}.png")
    run("ffmpeg", "-framerate", "1/2", "-i", "%d.png", "-r", 5, "-pix_fmt", "yuv420p", "talk.mp4")
    text = read_file("talk.mp4", times="scenes")
    assert "[0:00] North\n[0:02] North / South\n" in text
    assert f"[0:08] {' / '.join(lines)}" in text


@pytest.mark.parametrize(
    ("given", "span"),
    [
        ("All", Span()),
        ("10s to 1:00", Span(10, 60)),
        ("1:00:00-", Span(3600)),
        ("every 2 seconds", Span(every=2)),
        ("scenes 5:00-end", Span(300, scenes=True)),
    ],
)
def test_ways_to_write_a_span(given, span):
    assert seconds_in(given) == (span,)


@pytest.mark.parametrize("times", ["20-10", "every 0", "scenes every 2", "soon", "-5", "9:00-9:30"])
def test_a_span_that_cannot_be_shown_is_refused(ramp, times):
    with pytest.raises(InputError, match=r"times|ends at 1:55"):
        look(ramp, times)
