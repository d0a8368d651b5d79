"""Show that reading takes time and memory in proportion to a file's size. Linux only.

The baselines get only the bare values and text: pandas for the sheet, PDFium for the PDF.
Then the model's tools make several calls on a PDF of 1,000 pages, beside one reading of all of it.
Run: python -m benchmarks.reading
"""

import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import openpyxl
from reportlab.pdfgen.canvas import Canvas

from benchmarks.pages import serving, timed
from tools import read_file

# Each runs in a new process, after its imports, and reports processor time and added peak memory.
MEASURE = """
import sys, time
import filelock, pandas, pypdfium2, tools.files.pdf, tools.files.sheets.xlsx
from tools import read_file
def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
path, before, start = sys.argv[1], peak(), time.process_time()
{work}
print(time.process_time() - start, (peak() - before) / 1024)
"""
SHEET_BASELINE = "pandas.read_excel(path, engine='openpyxl')"
PDF_BASELINE = "[page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]"


def write_sheet(path: Path, rows: int) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["id", "town", "crates", "price", "note"])
    for n in range(rows):
        sheet.append([n, f"Town {n % 97}", n % 40, n / 8, f"Delivery {n}"])
    book.save(path)


def write_pdf(path: Path, pages: int) -> None:
    canvas = Canvas(str(path))
    for page in range(pages):
        for line in range(30):
            text = f"On day {page} the ferry made crossing {line} in calm water, with twelve cars."
            canvas.drawString(60, 780 - 14 * line, text)
        for row in range(10):
            for column in range(4):
                canvas.drawString(60 + 110 * column, 320 - 16 * row, str(page * row + column))
        if page % 10 == 0:
            canvas.bookmarkPage(str(page))
            canvas.addOutlineEntry(f"Voyage {page // 10}", str(page))
        canvas.showPage()
    canvas.save()


def measure(work: str, path: Path) -> tuple[float, float]:
    command = [sys.executable, "-c", MEASURE.format(work=work), str(path)]
    seconds, megabytes = subprocess.check_output(command).split()
    return float(seconds), float(megabytes)


def call_tools(path: Path) -> None:
    calls: list[dict[str, object]] = [{"part": 1}, {"section": "Page 700"}]
    calls += [{"section": "Voyage 40"}, {"search": "day 500"}, {"search": "day 900"}, {"part": 99}]
    columns = []
    for tool in ("read_file", "visit_page"):
        with serving() as (folder, site, agent):
            shutil.copy(path, agent.attempt.workspace.root if tool == "read_file" else folder)
            read = partial(
                agent.tools[tool], path.name if tool == "read_file" else f"{site}/{path.name}"
            )
            columns.append([timed(partial(read, **call)) for call in calls])
    print(f"\n{'One call after another':<28}{'read_file':>12}{'visit_page':>12}")
    for call, as_file, as_page in zip(calls, *columns, strict=True):
        print(f"{call!s:<28}{as_file:>10.2f} s{as_page:>10.2f} s")
    print(f"{'All of it, from Python':<28}{timed(partial(read_file, path)):>10.2f} s")


def main() -> None:
    kinds = [
        ("rows", ".xlsx", write_sheet, (1_000, 10_000, 100_000), SHEET_BASELINE),
        ("pages", ".pdf", write_pdf, (10, 100, 1_000), PDF_BASELINE),
    ]
    print(f"{'':<14}{'read_file':>20}{'baseline':>20}")
    with tempfile.TemporaryDirectory() as folder:
        for unit, suffix, write, sizes, baseline in kinds:
            for size in sizes:
                path = Path(folder, f"file{suffix}")
                write(path, size)
                results = [measure(work, path) for work in ("read_file(path)", baseline)]
                cells = "".join(
                    f"{seconds:>10.2f} s{memory:>5.0f} MB" for seconds, memory in results
                )
                print(f"{size:>8,} {unit:<5}{cells}")
        call_tools(path)


if __name__ == "__main__":
    main()
