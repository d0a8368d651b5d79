"""The whole extraction against pypdf's plain text pass over the same files, in CPU time.

Both run on one core, after their imports. Files that need OCR are left out.
Then come two PDFs of 1,000 pages with no statements, against PDFium's text.
Run: python -m benchmarks.finance FOLDER [--repeats N] [--profile]
"""

import argparse
import cProfile
import logging
import pstats
import random
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdf
from reportlab.pdfgen.canvas import Canvas

from benchmarks.pdf import pdfium_text
from tools.base.errors import InputError
from tools.finance.extract import extract_financials
from tools.finance.text.periods import normalised
from tools.finance.text.wording import first_named, fold, plain, title_kind

# None of these functions calls another of them.
STAGES = {
    "opening the file": ("document.py", "open_pdf"),
    "PDFium's plain text, to find the pages": ("report.py", "text"),
    "words and their positions": ("words.py", "page_words"),
    "words into cells": ("cells.py", "cell_lines"),
    "cells into tables": ("page.py", "page_tables"),
    "looking for titles": ("search.py", "names_a_statement"),
    "choosing the statements": ("choice.py", "best_set"),
}
WORDS = "the of and in river survey sample station spring balance account group water level total"


def text_pass(path: Path) -> list[str]:
    return [page.extract_text() for page in pypdf.PdfReader(path).pages]


def has_text_layer(path: Path) -> bool:
    try:
        return all(each.source != "ocr" for each in extract_financials(path).values.values())
    except InputError:
        return False


def cpu_seconds(work: Callable[[Path], object], path: Path) -> float:
    for cached in (plain, fold, first_named, title_kind, normalised):  # No run helps another.
        cached.cache_clear()
    started = time.process_time()
    work(path)
    return time.process_time() - started


def compare(paths: list[Path], repeats: int) -> None:
    ours = theirs = 0.0
    print(f"{'file':<42}{'extract':>9}{'pypdf':>9}{'ratio':>8}")
    for path in paths:
        a, b = (
            min(cpu_seconds(work, path) for _ in range(repeats))
            for work in (extract_financials, text_pass)
        )
        ours, theirs = ours + a, theirs + b
        print(f"{path.name:<42}{a:>8.2f}s{b:>8.2f}s{b / max(a, 1e-3):>7.1f}x")
    print(f"{f'all {len(paths)} files':<42}{ours:>8.2f}s{theirs:>8.2f}s{theirs / ours:>7.1f}x")


def write_survey(path: Path, columns: int) -> None:
    """1,000 pages of prose, or of tables with that many columns of figures."""
    canvas, draw = Canvas(str(path)), random.Random(0)
    for _ in range(1000):
        canvas.setFontSize(10)
        for y in range(780, 100, -15):
            words = draw.choices([*WORDS.split(), "12"], k=3 if columns else 15)
            canvas.drawString(60, y, " ".join(words))
            for column in range(columns):
                canvas.drawRightString(300 + 70 * column, y, f"{draw.randrange(10**5):,}")
        canvas.showPage()
    canvas.save()


def refuse(path: Path) -> None:
    with suppress(InputError):
        extract_financials(path)


def compare_without_statements() -> None:
    print(f"\n{'1,000 pages with no statements':<42}{'extract':>9}{'PDFium':>9}{'times':>8}")
    with TemporaryDirectory() as folder:
        for name, columns in (("prose", 0), ("tables", 4)):
            write_survey(path := Path(folder, f"{name}.pdf"), columns)
            a, b = (cpu_seconds(work, path) for work in (refuse, pdfium_text))
            print(f"{name:<42}{a:>8.2f}s{b:>8.2f}s{a / b:>8.1f}")


def profile(paths: list[Path]) -> None:
    """The profiler slows Python and not PDFium, so PDFium's real share is larger."""
    with cProfile.Profile() as profiler:
        for path in paths:
            extract_financials(path)
    stats = pstats.Stats(profiler)
    timings = vars(stats)["stats"].items()
    spent = {(Path(file).name, name): timing[3] for (file, _, name), timing in timings}
    shares = {stage: spent[place] / vars(stats)["total_tt"] for stage, place in STAGES.items()}
    for stage, share in (shares | {"the rest": 1 - sum(shares.values())}).items():
        print(f"{stage:<42}{share:>9.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=1, help="the quickest of them counts")
    parser.add_argument("--profile", action="store_true", help="say where the time goes instead")
    args = parser.parse_args()
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    if not (paths := list(filter(has_text_layer, sorted(args.folder.glob("*.pdf"))))):
        parser.error(f"{args.folder} holds no report with a text layer.")
    if args.profile:
        profile(paths)
    else:
        compare(paths, args.repeats)
        compare_without_statements()


if __name__ == "__main__":
    main()
