import pytest
from reportlab.pdfgen.canvas import Canvas


@pytest.fixture
def canvas():
    return Canvas("a.pdf")
