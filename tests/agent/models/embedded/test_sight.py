"""A real model that sees, through the projector path that the default model uses.

It is too weak to be the agent, so the agent's replies are scripted and it is the `vision_model`.
No picture holds the name of its colour, so the right answer cannot come from OCR.
"""

import pytest
from PIL import Image, ImageDraw

from agent import AgentConfig, GaiaAgent
from agent.models.choose import choose_model
from agent.models.embedded import llama
from agent.models.messages import message
from tests.browser import chromium_path
from tests.helpers import Scripted, code, final, needs
from tests.internet import html

pytestmark = pytest.mark.slow
SEES = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
ASK = "What colour is the circle?"


@pytest.fixture(scope="module", autouse=True)
def downloaded():
    """Before any test replaces the web."""
    needs(SEES)
    choose_model(AgentConfig(model=f"local:{SEES}"))
    yield
    llama.stop_all()


def circles(path, *colours):
    picture = Image.new("RGB", (300 * len(colours), 300), "white")
    for place, colour in enumerate(colours):
        ImageDraw.Draw(picture).circle((150 + 300 * place, 150), 110, fill=colour)
    picture.save(path)
    return path


def seen(source, file=None, **settings):
    config = AgentConfig(vision_model=f"local:{SEES}", **settings)
    agent = GaiaAgent(config, model=Scripted(code(source), final("1 + 1")))
    answer = agent.answer(ASK, file=file)
    assert (answer.flags, answer.steps[0].error) == ([], None)
    return answer.steps[0].observation.lower()


def test_an_attachment(tmp_path):
    file = circles(tmp_path / "one.png", "red")
    assert " red" in seen(f"print(read_file('one.png', question={ASK!r}))", file)


def test_a_crop(tmp_path):
    circles(tmp_path / "two.png", "red", "blue")
    crop = "from PIL import Image\nImage.open('two.png').crop((300, 0, 600, 300)).save('c.png')\n"
    text = seen(f"{crop}print(read_file('c.png', question={ASK!r}))", tmp_path / "two.png")
    assert (" blue" in text, " red" in text) == (True, False)


def test_a_browsers_screenshot(internet):
    circle = "<div style='width:500px;height:500px;border-radius:50%;background:green'></div>"
    internet.serve("a.example/", html(f"<p>A shape</p>{circle}"))
    source = "browser_open('a.example')\nprint(browser_screenshot())"
    _, _, described = seen(source, browser=chromium_path()).partition("the vision model sees:")
    assert "a shape" in described  # It reads the page's words, and says nothing of the circle.


def test_four_scanned_pages_leave_room_in_the_context():
    model = choose_model(AgentConfig(model=f"local:{SEES}"))
    page = Image.new("RGB", (2480, 3508), "white")  # A4 at 300 dots an inch.
    reply = model.generate([message("user", "Describe it.", [page])], max_tokens=1)
    assert model.info.sees
    assert 64 < reply.token_usage.input_tokens < model.info.context * 0.6 / 4
