"""Making a workbook and adding one company to it, against openpyxl's load and save, in CPU time.

Run: python -m benchmarks.workbook REPORT.pdf [COMPANIES ...]
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import openpyxl

from tools.base.temporary import TemporaryFolder
from tools.finance.extract import extract_financials
from tools.finance.record import Financials, Value
from tools.finance.text.vocabulary import COMPANY
from tools.finance.workbook import save_workbook


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def measure(report: Financials, count: int, folder: Path) -> None:
    extra, *reports = (
        replace(report, values=report.values | {COMPANY: Value(f"Company {number}")})
        for number in range(count + 1)
    )
    book = folder / f"{count}.xlsx"
    make = cpu_seconds(lambda: save_workbook(book, reports))
    add = cpu_seconds(lambda: save_workbook(book, [extra]))
    plain = cpu_seconds(lambda: openpyxl.load_workbook(book).save(folder / "plain.xlsx"))
    times = "".join(f"{each:>8.1f}s ({each / plain:.1f}x)" for each in (make, add))
    print(f"{count:>9}{times}{plain:>9.1f}s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="each company gets a copy of its figures")
    parser.add_argument("companies", type=int, nargs="*", default=[30, 300])
    args = parser.parse_args()
    report = extract_financials(args.report)
    print(f"{'companies':>9}{'make':>16}{'add one':>16}{'openpyxl':>10}")
    with TemporaryFolder() as folder:
        for count in args.companies:
            measure(report, count, folder)


if __name__ == "__main__":
    main()
