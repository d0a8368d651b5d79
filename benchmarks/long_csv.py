"""Time a question about a 99 MB CSV file, up to the first model call. Linux only.

Each side runs in a new process. Time and peak memory are summed over that process and its children,
imports included. Run: python -m benchmarks.long_csv
"""

import random
import subprocess
import sys
import tempfile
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
PANDAS = "import pandas; pandas.read_csv(sys.argv[1]); report()"
ASK = """
from smolagents import Model
from agent import GaiaAgent
class First(Model):
    generate = report
GaiaAgent(model=First())("How many crates?", file=sys.argv[1])
"""


def write(path: Path, size: float, currency: str = "") -> None:
    chance = random.Random(1)
    with path.open("w", encoding="utf-8") as file:
        written, number = file.write("id,date,town,crates,price,note\n"), 0
        while written < size:
            number += 1
            day = f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
            price = f"{currency}{chance.random() * 900:.2f}"
            cells = [number, day, f"Town {number % 307}", chance.randint(1, 90), price]
            written += file.write(f"{','.join(map(str, cells))},Delivery {number * 7}\n")


def main() -> None:
    cases = [("100 bytes", 100, ""), ("99 MB", 99e6, ""), ("99 MB with $ prices", 99e6, "$")]
    with tempfile.TemporaryDirectory() as folder:
        for name, size, currency in cases:
            write(path := Path(folder, "deliveries.csv"), size, currency)
            commands = ([sys.executable, "-c", REPORT + work, str(path)] for work in (ASK, PANDAS))
            ours, baseline = (subprocess.check_output(run, text=True).strip() for run in commands)
            print(f"{name:<22}agent: {ours:<20}pandas: {baseline}")


if __name__ == "__main__":
    main()
