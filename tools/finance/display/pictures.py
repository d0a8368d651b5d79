"""Pictures of the statement pages, with the extracted cells outlined."""

from pathlib import Path

from PIL import ImageDraw

from tools.base.errors import GaiaError
from tools.finance.checks.identities import suspects
from tools.finance.record import Financials
from tools.finance.statements.report import Report
from tools.finance.text.vocabulary import STATEMENT_NAMES

SOUND, DOUBTFUL = (0, 140, 60), (220, 30, 30)
PADDING = 1.5  # Points.


def draw_pages(path: str | Path, financials: Financials, folder: Path) -> list[Path]:
    """Write NAME-p7.png for each page with a figure. Figures that failed a check are red."""
    newest = {name: values[0] for name, values in financials.lines.items()}
    figures = {key: value for key, value in (financials.values | newest).items() if value.unit}
    cells = {(value.page, value.box) for value in figures.values()}
    named = suspects(financials.checks)
    doubtful = {(value.page, value.box) for key, value in figures.items() if key in named}
    written = []
    with Report(path) as report:
        for page in sorted({page for page, box in cells if page and box}):
            picture, scale = report.picture(page)
            pen = ImageDraw.Draw(picture, "RGBA")
            for left, top, right, bottom in sorted(box for at, box in cells if at == page and box):
                edges = left - PADDING, top - PADDING, right + PADDING, bottom + PADDING
                colour = DOUBTFUL if (page, (left, top, right, bottom)) in doubtful else SOUND
                pen.rectangle([edge * scale for edge in edges], (*colour, 36), colour, width=3)
            written.append(folder / f"{Path(path).stem}-p{page}.png")
            try:
                folder.mkdir(parents=True, exist_ok=True)
                picture.save(written[-1])
            except OSError as error:
                raise GaiaError(f"Cannot write {written[-1]}: {error.strerror}.") from error
    return written


def caption(picture: Path, financials: Financials) -> str:
    """A caption such as "Balance sheet, page 7" for a picture that `draw_pages` wrote."""
    page = int(picture.stem.rpartition("-p")[2])
    tables = financials.statements
    names = [
        name
        for kind, name in STATEMENT_NAMES.items()
        if kind in tables and page in tables[kind].pages
    ]
    return f"{' and '.join(names) or 'summary'}, page {page}".capitalize()
