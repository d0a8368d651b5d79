"""Our own time when the model is instant, against the first release's, and the cost of a table.

The model is a scripted server on loopback. Processor time counts child processes, except on
Windows. It needs a git checkout. Run: python -m benchmarks.overhead [COMMIT]
"""

import compileall
import math
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.runs import Measure, Model, evaluate, measure
from eval.base.provenance import PROJECT

FIRST_RELEASE = "17f39b8"
REPEATS = 3
STEPS = (1, 12)
TABLES = ("ferry.csv", "orchard.xlsx")
IN_PYTHON = """
import sys
from agent import AgentConfig, GaiaAgent
agent = GaiaAgent(AgentConfig(model="scripted", base_url=sys.argv[1]))
for n in range(int(sys.argv[2])):
    assert agent(f"What is in box {n}?") == "42"
"""


class Works:
    def __init__(self, folder: Path) -> None:
        self.folder, self.model = folder, Model()

    def help(self, checkout: Path) -> float:
        return measure("-m", "cli", "--help", checkout=checkout).processor_seconds

    def first_request(self, checkout: Path) -> float:
        self.model.first_request, self.model.steps, started = math.inf, 1, time.perf_counter()
        flags = ["--model", "scripted", "--base-url", self.model.url]
        measure("-m", "cli", "ask", "What is in the box?", *flags, checkout=checkout)
        return self.model.first_request - started

    def python(self, tasks: int, checkout: Path) -> Measure:
        return measure("-c", IN_PYTHON, self.model.url, tasks, checkout=checkout)

    def eval(self, tasks: int, checkout: Path, file: str = "") -> Measure:
        return evaluate(self.folder / secrets.token_hex(4), self.model, tasks, 4, file, checkout)

    def task(self, run: Callable[[int, Path], Measure], steps: int, checkout: Path) -> float:
        """The processor time that each further task adds."""
        self.model.steps, tasks = steps, 20
        one, more = (run(count, checkout).processor_seconds for count in (1, 1 + tasks))
        return (more - one) / tasks


def unpack(commit: str, folder: Path) -> Path:
    archive = folder / "earlier.zip"
    subprocess.run(["git", "archive", "--output", archive, commit], cwd=PROJECT, check=True)
    shutil.unpack_archive(archive, folder / "earlier")
    return folder / "earlier"


def compare(works: Works, commit: str) -> None:
    checkouts = [unpack(commit, works.folder), PROJECT]
    for checkout in checkouts:
        for package in ("agent", "cli", "eval", "tools"):
            compileall.compile_dir(checkout / package, quiet=2)
    rows: dict[str, Callable[[Path], float]] = {
        "--help, processor": works.help,
        "ask, clock to its first request": works.first_request,
    }
    for steps in STEPS:
        for run in (works.python, works.eval):
            rows[f"{run.__name__}, {steps}-step task, processor"] = partial(works.task, run, steps)
    print(f"{f'Milliseconds, the middle of {REPEATS}':<36}{commit:>9}{'now':>9}{'ratio':>8}")
    for name, work in rows.items():
        rounds = [[work(checkout) for checkout in checkouts] for _ in range(REPEATS)]
        earlier, now = (sorted(times)[REPEATS // 2] for times in zip(*rounds, strict=True))
        print(f"{name:<36}{earlier * 1000:>9.0f}{now * 1000:>9.0f}{now / earlier:>8.2f}")


def tables(works: Works, steps: int) -> None:
    print(f"\n165 {steps}-step tasks, 4 workers: clock, processor, memory, and the times' ratios")
    works.model.steps = steps
    print(f"{'no files':<14}{(bare := works.eval(165, PROJECT))}")
    for name in TABLES:
        shutil.copy(PROJECT / "eval/sample/2023/validation" / name, works.folder)
        run = works.eval(165, PROJECT, name)
        ratios = run.seconds / bare.seconds, run.processor_seconds / (bare.processor_seconds or 1)
        print(f"{name:<14}{run}{ratios[0]:>8.2f}{ratios[1]:>8.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        works = Works(Path(temporary))
        compare(works, sys.argv[1] if sys.argv[1:] else FIRST_RELEASE)
        for steps in STEPS:
            tables(works, steps)


if __name__ == "__main__":
    main()
