"""The commands that make and read runs."""

import argparse
import math
from pathlib import Path

from cli.options.common import Commands, add_command, add_model_flags, positive


def add_commands(commands: Commands) -> None:
    evaluate = add_command(
        commands, "eval", "cli.evaluate", "run and score tasks; the same command resumes"
    )
    evaluate.add_argument(
        "tasks",
        metavar="TASKS",
        nargs="?",
        default="sample",
        help="`sample` (the default), a folder in GAIA's layout, or a task file",
    )
    evaluate.add_argument("--split", default="validation", help="the split (validation)")
    evaluate.add_argument(
        "--level", metavar="N", action="append", default=[], help="only this level; may be repeated"
    )
    evaluate.add_argument("--limit", metavar="N", type=positive, help="only the first N tasks")
    add_run_flags(evaluate)
    add_model_flags(evaluate)

    report = add_command(commands, "report", "cli.report", "show a run's answers and score")
    report.add_argument("run", metavar="RUN", type=Path, help="a run folder")


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    """The flags that `cli.running.run_sweep` reads."""
    group = parser.add_argument_group("running")
    group.add_argument("--out", metavar="RUN", type=Path, help="the run folder (under runs/)")
    group.add_argument(
        "--workers", metavar="N", type=positive, help="tasks at a time (1, or a cluster's threads)"
    )
    group.add_argument(
        "--max-cost", metavar="DOLLARS", type=_dollars, help="pause once this has been spent"
    )
    group.add_argument(
        "--token-budget", metavar="N", type=positive, help="pause once N tokens have been used"
    )
    group.add_argument("--scheduler", metavar="ADDRESS", help="run the tasks on this Dask cluster")


def _dollars(text: str) -> float:
    try:
        amount = float(text.removeprefix("$"))
    except ValueError:
        amount = math.nan
    if not 0 < amount < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not an amount above 0, such as 2.50")
    return amount
