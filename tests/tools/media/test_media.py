"""OCR and speech, on the real models."""

import os
import re

import pytest
from PIL import Image, ImageOps

from agent import AgentConfig, GaiaAgent
from tests.helpers import Scripted, code, final
from tests.makers import picture, run, speech
from tools import InputError, read_file
from tools.base.hub import converted_path
from tools.media.speech import FALLBACK

MODEL = f"local:{FALLBACK}"


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    if not (os.environ.get("CI") or converted_path(FALLBACK).exists()):
        pytest.skip(f"{FALLBACK} is not downloaded. Set CI=1 to download it.")
    said = "Good morning everyone. Please open your books and read page 42 before the next class."
    return speech(tmp_path_factory.mktemp("speech") / "memo.mp3", said)


@pytest.fixture(scope="module")
def video(recording):
    folder = recording.parent
    for number, word in enumerate(["North", "South", "West"]):
        picture(word, size=(320, 120)).save(folder / f"{number}.png")
    frames = ["-framerate", "1/3", "-i", folder / "%d.png"]
    run("ffmpeg", *frames, "-i", recording, "-r", 10, "-pix_fmt", "yuv420p", folder / "clip.mov")
    return (folder / "clip.mov").rename(folder / "clip.MOV")


def test_a_picture_keeps_its_layout_and_says_that_only_text_was_read():
    picture(
        "Price list", ("Item", "Each", "Stock"), ("Rope", "4.50", "12"), ("Tar", "9.25", "30")
    ).save("a.png")
    text = read_file("a.png")
    assert "Price list\n\n| Item | Each | Stock |\n|---|---|---|\n| Rope | 4.50 | 12 |" in text
    assert "only the text in the picture was read" in text


@pytest.mark.slow
def test_a_photo_on_its_side_and_a_transparent_picture():
    sign = picture("Gate code 4471")
    exif = Image.Exif()
    exif[0x0112] = 6
    sign.rotate(90, expand=True).save("photo", "JPEG", exif=exif)
    clear = Image.new("RGBA", sign.size, "black")
    clear.putalpha(ImageOps.invert(sign.convert("L")))
    clear.save("clear.png")
    assert "Gate code 4471" in read_file("photo")
    assert "Gate code 4471" in read_file("clear.png")


@pytest.mark.parametrize(
    "options",
    [["-id3v2_version", 0, "-f", "mp3"], ["-f", "ipod"], ["-f", "ogg"]],
    ids=["mp3", "m4a", "ogg"],
)
@pytest.mark.slow
def test_a_recording_of_any_name_is_transcribed_with_times(recording, options):
    run("ffmpeg", "-i", recording, *options, "memo")
    assert re.match(r"(?si)\[0:00\] Good morning.*page 42", read_file("memo", speech_model=MODEL))


@pytest.mark.slow
def test_silence_is_not_given_words(recording):
    run("ffmpeg", "-f", "lavfi", "-i", "anullsrc", "-t", 3, "quiet.wav")
    assert read_file("quiet.wav", speech_model=MODEL) == "(No speech was heard.)"


@pytest.mark.slow
def test_a_video_gives_its_transcript_and_frames(video):
    assert "page 42" in read_file(video, speech_model=MODEL)
    assert re.search(r"(?s)at 0:07.*West.*at 0:04.*South", read_file(video, times="0:07, 4.5"))
    with pytest.raises(InputError, match="ends at 0:09"):
        read_file(video, times=60)


@pytest.mark.slow
def test_the_agent_hears_and_sees_inside_the_sandbox(video):
    model = Scripted(code("print(read_file('clip.MOV', times=[1]))"), final("'North'"))
    answer = GaiaAgent(AgentConfig(speech_model=MODEL), model=model).answer(
        "Which way?", file=video
    )
    assert "page 42" in model.calls[0][1]
    assert "North" in answer.steps[0].observation
    assert answer.flags == ["vision_unavailable"]
