"""PDFs against their publishers' own text and tables, beside other libraries, in CPU time.

DATA has `papers/` and `tables/` (ICDAR 2013), each with PDFs and a `truth.json.gz`. The peers are
no requirements of the project: `pip install camelot-py pdfplumber`.
Run: python -m benchmarks.pdf DATA [--half development|held-out] [--peers] [--each]
"""

import argparse
import gzip
import importlib
import json
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import pypdfium2

from tools import extract_tables, read_file

HALVES = {"all": slice(None), "development": slice(0, None, 2), "held-out": slice(1, None, 2)}
Rows = Sequence[Sequence[str | None]]
TrueCell = tuple[int, int, int, int, str]
"""First row, last row, first column, last column and text."""
Pairs = Counter[tuple[str, str, str]]


class PaperScore(NamedTuple):
    sentences: float
    poor_papers: int
    """How many papers have fewer than 80% of their sentences."""
    rows: float
    seconds: float

    def __str__(self) -> str:
        return f"{self.sentences:>10.1%}{self.poor_papers:>11}{self.rows:>8.1%}{self.seconds:>9.2f}"


class TableScore(NamedTuple):
    precision: float
    recall: float
    seconds: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall)

    def __str__(self) -> str:
        return f"{self.precision:>10.3f}{self.recall:>11.3f}{self.f1:>8.3f}{self.seconds:>9.2f}"


def pdfium_text(path: Path) -> str:
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]
    return re.sub("[\ufffe\x02]", "", "\n".join(pages))


def our_tables(path: Path, pages: list[int]) -> list[Rows]:
    return [
        [
            [table.label_header, *(column.header for column in table.columns)],
            *(
                [row.label, *(cell.text if cell else None for cell in row.cells)]
                for row in table.rows
            ),
        ]
        for table in extract_tables(path, pages)
    ]


def camelot_tables(path: Path, pages: list[int]) -> list[Rows]:
    read = importlib.import_module("camelot").read_pdf
    found = read(str(path), pages=",".join(map(str, pages)), flavor="hybrid", suppress_stdout=True)
    return [table.data for table in found]


def pdfplumber_tables(path: Path, pages: list[int]) -> list[Rows]:
    with importlib.import_module("pdfplumber").open(path) as pdf:
        return [table for page in pages for table in pdf.pages[page - 1].extract_tables()]


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W\d_]+", folded(text)), ""])


def letters_and_digits(text: str | None) -> str:
    return re.sub(r"[\W_]", "", folded(text or ""))


def markdown_rows(text: str) -> set[tuple[str, ...]]:
    rows = (re.split(r"(?<!\\)\|", line) for line in text.splitlines() if line.startswith("|"))
    return {tuple(filter(None, map(letters_and_digits, row))) for row in rows}


def neighbours(cells: Iterable[TrueCell]) -> Pairs:
    """The competition's measure: each cell with the next one to its right, and the next below."""
    filled = [(*cell[:4], text) for cell in cells if (text := letters_and_digits(cell[4]))]
    pairs: Pairs = Counter()
    for direction, across, along in (("right", 0, 2), ("below", 2, 0)):
        lines: dict[int, list[Any]] = {}
        cell: Any
        for cell in filled:
            for index in range(cell[across], cell[across + 1] + 1):
                lines.setdefault(index, []).append((cell[along], cell))
        adjacent = {(a[1], b[1]) for line in lines.values() for a, b in pairwise(sorted(line))}
        pairs.update((direction, a[4], b[4]) for a, b in adjacent)
    return pairs


def cells_of(rows: Rows) -> list[TrueCell]:
    return [(r, r, c, c, text or "") for r, row in enumerate(rows) for c, text in enumerate(row)]


def score_papers(
    read: Callable[[Path], str], truth: dict[Path, Any], each: bool = False
) -> PaperScore:
    read(next(iter(truth)))  # Imports are not timed.
    sentences: list[bool] = []
    rows: list[bool] = []
    poor, seconds = 0, 0.0
    for path, paper in truth.items():
        started = time.process_time()
        text = read(path)
        seconds += time.process_time() - started
        run, found = words(text), markdown_rows(text)
        whole = [words(sentence) in run for sentence in paper["sentences"]]
        exact = [tuple(row) in found for row in paper["rows"]]
        sentences += whole
        rows += exact
        poor += mean(whole) < 0.8
        if each:
            print(f"  {path.name:<28}{sum(whole):>4}/{len(whole):<4}{sum(exact):>4}/{len(exact)}")
    return PaperScore(mean(sentences), poor, mean(rows), seconds)


def score_tables(
    extract: Callable[[Path, list[int]], list[Rows]], truth: dict[Path, Any], each: bool = False
) -> TableScore:
    extract(next(iter(truth)), [1])
    precisions, recalls, seconds = [], [], 0.0
    for path, tables in truth.items():
        started = time.process_time()
        grids = extract(path, sorted({table["page"] for table in tables}))
        seconds += time.process_time() - started
        found: Pairs = sum((neighbours(cells_of(rows)) for rows in grids), Counter())
        wanted: Pairs = sum((neighbours(table["cells"]) for table in tables), Counter())
        precisions.append((found & wanted).total() / max(found.total(), 1))
        recalls.append((found & wanted).total() / wanted.total())
        if each:
            print(f"  {path.name:<28}{precisions[-1]:>6.2f}{recalls[-1]:>6.2f}")
    return TableScore(mean(precisions), mean(recalls), seconds)


def truth_in(folder: Path, half: str) -> dict[Path, Any]:
    truth = json.loads(gzip.decompress((folder / "truth.json.gz").read_bytes()))
    return {folder / name: truth[name] for name in sorted(truth)[HALVES[half]]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="all", help="every second file, by name")
    parser.add_argument("--peers", action="store_true", help="also run the slow peers")
    parser.add_argument("--each", action="store_true", help="also give each file's score")
    args = parser.parse_args()
    readers: dict[str, Callable[[Path], str]] = {"read_file": read_file, "PDFium": pdfium_text}
    extractors = {"extract_tables": our_tables}
    if args.peers:
        extractors |= {"camelot, hybrid": camelot_tables, "pdfplumber": pdfplumber_tables}

    papers = truth_in(args.data / "papers", args.half)
    print(f"{f'{len(papers)} papers':<18} sentences  under 80%    rows  seconds")
    for name, read in readers.items():
        print(f"{name:<18}{score_papers(read, papers, args.each)}")
    documents = truth_in(args.data / "tables", args.half)
    print(f"\n{f'{len(documents)} documents':<18} precision     recall      F1  seconds")
    for name, extract in extractors.items():
        print(f"{name:<18}{score_tables(extract, documents, args.each)}")


if __name__ == "__main__":
    main()
