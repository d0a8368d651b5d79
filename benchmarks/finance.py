"""The whole extraction against pypdf's plain text pass over the same files, in CPU time.

Both run on one core, after their imports. Files that need OCR are left out.
Run: python -m benchmarks.finance FOLDER [--repeats N] [--profile]
"""

import argparse
import cProfile
import logging
import pstats
import time
from collections.abc import Callable
from pathlib import Path

import pypdf

from tools.base.errors import InputError
from tools.finance.extract import extract_financials
from tools.finance.text.wording import first_named, fold, title_kind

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


def text_pass(path: Path) -> list[str]:
    return [page.extract_text() for page in pypdf.PdfReader(path).pages]


def has_text_layer(path: Path) -> bool:
    try:
        return all(each.source != "ocr" for each in extract_financials(path).values.values())
    except InputError:
        return False


def cpu_seconds(work: Callable[[Path], object], path: Path) -> float:
    for cached in (fold, first_named, title_kind):  # No run may profit from an earlier one.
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
    profile(paths) if args.profile else compare(paths, args.repeats)


if __name__ == "__main__":
    main()
