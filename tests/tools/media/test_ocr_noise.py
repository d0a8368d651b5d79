"""A model that sees gets the text that is really in a picture, and nothing invented."""

from pathlib import Path

import pytest
from matplotlib.cbook import get_sample_data
from matplotlib.figure import Figure
from PIL import Image, ImageFilter

from tests.makers import picture
from tools.base.document import Source
from tools.base.errors import MediaModelError
from tools.files.parse import parse
from tools.files.read import Reader


def source(image, look):
    image.save("a.png")
    return Source(Path("a.png").absolute(), Path.cwd(), look=look)


@pytest.fixture
def photograph():
    """A portrait in uniform. OCR reads the name badge, and takes the flag's stars for text."""
    return Image.open(get_sample_data("grace_hopper.jpg", asfileobj=False))


@pytest.mark.slow
def test_a_photograph_gives_only_its_real_text(photograph):
    assert "*" in parse(source(photograph, look=False)).text
    seen = parse(source(photograph, look=True)).text
    assert seen == "Text in the picture, read by OCR:\nCOMO HOPPER"


@pytest.mark.slow
def test_a_photograph_with_no_text_does_not_mention_ocr(photograph):
    document = parse(source(photograph.crop((0, 0, 512, 380)), look=True))
    assert (document.text, len(document.pictures)) == ("(A picture.)", 1)


@pytest.mark.parametrize("blur", [0, 1.5], ids=["screenshot", "scan"])
@pytest.mark.slow
def test_a_page_keeps_all_its_text(blur):
    table = picture(("Item", "Each", "Stock"), ("Rope", "4.50", "1"), ("Tar", "-", "0"))
    page = table.filter(ImageFilter.GaussianBlur(blur)).rotate(blur, fillcolor="white")
    seen = parse(source(page, look=True)).text
    assert "| Rope | 4.50 | 1 |" in seen
    assert seen == parse(source(page, look=False)).text


@pytest.mark.slow
def test_all_the_text_comes_back_when_the_vision_model_fails(photograph):
    def refuse(*_):
        raise MediaModelError("No such model.")

    assert "*" in Reader(parse, refuse, refuse).read(source(photograph, look=True)).text


@pytest.mark.slow
def test_a_charts_labels_are_no_table():
    axes = (figure := Figure()).subplots()
    axes.bar_label(axes.bar(["Ashby", "Brill", "Corve", "Eyam"], [310, 480, 205, 390]))
    axes.twinx().plot([100, 300, 200, 500])
    figure.savefig("chart.png")
    with Image.open("chart.png") as chart:
        assert "|" in parse(source(chart, look=False)).text
        seen = parse(source(chart, look=True)).text
    assert "|" not in seen
    assert "Brill" in seen
