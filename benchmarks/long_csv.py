"""Time a question about a 99 MB CSV file, up to the first model call. Linux only.

Each file ends in a row of totals. pandas keeps that row, and leaves prices with a currency as text.
Each side runs in a new process. Time and peak memory are summed over that process and its children,
imports included. Run: python -m benchmarks.long_csv
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

REPORT = """
import os, sys, psutil
def report(*args, **options):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    peaks = [open(f"/proc/{p.pid}/status").read().partition("VmHWM:")[2].split() for p in processes]
    seconds = sum(sum(p.cpu_times()[:4]) for p in processes)
    print(f"{seconds:.1f} s, {sum(int(peak[0]) for peak in peaks if peak) // 1024} MB", flush=True)
    os._exit(0)
"""
PANDAS = "import pandas; pandas.read_csv(sys.argv[1], sep=sys.argv[2]); report()"
ASK = """
from smolagents import Model
from agent import GaiaAgent
class First(Model):
    generate = report
GaiaAgent(model=First())("How many crates?", file=sys.argv[1])
"""


def write(path: Path, size: float, price: Callable[[float], str], separator: str) -> None:
    chance, crates = random.Random(1), 0
    with path.open("w", encoding="utf-8") as file:
        written, number = file.write("id,date,town,crates,price,note\n".replace(",", separator)), 0
        while written < size:
            number, count = number + 1, chance.randint(1, 90)
            day = f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
            cells = [number, day, f"Town {number % 307}", count, price(chance.random() * 9000)]
            written += file.write(separator.join([*map(str, cells), f"Delivery {number * 7}\n"]))
            crates += count
        file.write(f"Total,,,{crates},,\n".replace(",", separator))


def main() -> None:
    swapped = str.maketrans(",.", ".,")
    cases: list[tuple[str, float, Callable[[float], str], str]] = [
        ("100 bytes", 100, "{:.2f}".format, ","),
        ("99 MB", 99e6, "{:.2f}".format, ","),
        ('99 MB with "$1,204.50"', 99e6, '"${:,.2f}"'.format, ","),
        ("99 MB with 1.204,50 €", 96e6, lambda price: f"{price:,.2f} €".translate(swapped), ";"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for name, size, price, separator in cases:
            write(path := Path(folder, "deliveries.csv"), size, price, separator)
            runs = (
                [sys.executable, "-c", REPORT + work, str(path), separator]
                for work in (ASK, PANDAS)
            )
            ours, baseline = (subprocess.check_output(run, text=True).strip() for run in runs)
            print(f"{name:<25}agent: {ours:<20}pandas: {baseline}")


if __name__ == "__main__":
    main()
