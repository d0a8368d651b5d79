"""Pictures of the statement pages, with the extracted cells outlined."""

from pathlib import Path

from PIL import ImageDraw

from tools.base.errors import GaiaError
from tools.finance.checks import suspects
from tools.finance.record import Financials
from tools.finance.report import Report

SOUND, DOUBTFUL = (0, 140, 60), (220, 30, 30)
PADDING = 1.5  # Points.


def draw_pages(path: str | Path, financials: Financials, folder: Path) -> list[Path]:
    """Writes NAME-p7.png for each page with a figure on it. One that failed a check is red."""
    cells = {key: each for key, each in financials.values.items() if each.unit}
    doubtful = suspects(financials.checks)
    written = []
    with Report(path) as report:
        for page in sorted({each.page for each in cells.values() if each.page and each.box}):
            picture, scale = report.picture(page)
            pen = ImageDraw.Draw(picture, "RGBA")
            for key, each in cells.items():
                if each.page == page and each.box:
                    left, top, right, bottom = each.box
                    edges = left - PADDING, top - PADDING, right + PADDING, bottom + PADDING
                    colour = DOUBTFUL if key in doubtful else SOUND
                    pen.rectangle([edge * scale for edge in edges], (*colour, 36), colour, width=3)
            written.append(folder / f"{Path(path).stem}-p{page}.png")
            try:
                folder.mkdir(parents=True, exist_ok=True)
                picture.save(written[-1])
            except OSError as error:
                raise GaiaError(f"Cannot write {written[-1]}: {error.strerror}.") from error
    return written
