"""The commands that make and read runs."""

import argparse
import math
from pathlib import Path

from cli.options.common import Commands, add_agent_flags, add_command, add_model_flags, positive


def add_commands(commands: Commands) -> None:
    evaluate = add_command(
        commands, "eval", "cli.evaluate", "run and score tasks; run it again to resume"
    )
    evaluate.add_argument(
        "tasks",
        metavar="TASKS",
        nargs="?",
        default="sample",
        help="`gaia`, `sample` (the default), a Hub dataset's id, a folder in GAIA's layout, "
        "or a task file",
    )
    chosen = evaluate.add_argument_group("which tasks")
    chosen.add_argument(
        "--split", default="validation", help="the dataset's split (default: validation)"
    )
    for flag, value in (("--level", "N"), ("--id", "ID")):
        chosen.add_argument(
            flag,
            metavar=value,
            type=_items,
            action="extend",
            default=[],
            help="only tasks with these values; repeat the flag, or use commas",
        )
    chosen.add_argument(
        "--course", action="store_true", help="only the Agents Course's 20 questions"
    )
    chosen.add_argument("--limit", metavar="N", type=positive, help="only the first N tasks")
    chosen.add_argument(
        "--revision",
        metavar="COMMIT",
        help="the revision of a Hub dataset (default for GAIA: a pinned commit)",
    )
    chosen.add_argument(
        "--column",
        metavar="PART=NAME",
        type=_column,
        action="append",
        default=[],
        help="the column that holds a task's id, question, answer, level or file; repeat the flag "
        "for each one",
    )
    chosen.add_argument(
        "--rerun",
        metavar="WHICH",
        type=_items,
        action="extend",
        default=[],
        help="only the `misses`, `errors` or `limits` of the run at --from, into a new run",
    )
    chosen.add_argument(
        "--from",
        metavar="RUN",
        type=Path,
        dest="earlier",
        help="the earlier run that --rerun takes its tasks from",
    )
    scoring = evaluate.add_argument_group("scoring, besides GAIA's and the course's rules")
    scoring.add_argument(
        "--scorer",
        metavar="FILE.py:NAME",
        help="your own scoring function, called with (answer, reference)",
    )
    scoring.add_argument("--judge-model", metavar="MODEL", help="a model that judges each answer")
    add_run_flags(evaluate)
    add_model_flags(evaluate)
    add_agent_flags(evaluate)

    report = add_command(commands, "report", "cli.report", "show a run's score, cost and misses")
    report.add_argument("run", metavar="RUN", type=Path, nargs="?", help="a run folder")
    report.usage = (
        "%(prog)s RUN [--json] [--by COLUMN] [--html [FILE] | --live [--port N]] [--shareable]"
    )
    report.add_argument(
        "--by", metavar="COLUMN", action="append", default=[], help="group by a column of the tasks"
    )
    report.add_argument(
        "--html",
        metavar="FILE",
        nargs="?",
        const="",
        help="write one self-contained page (default: RUN/report.html)",
    )
    report.add_argument(
        "--live",
        action="store_true",
        help="serve the page on this computer, and update it during the run",
    )
    report.add_argument(
        "--port",
        metavar="N",
        type=int,
        default=0,
        help="the port for --live (default: any free port)",
    )
    report.add_argument(
        "--shareable",
        action="store_true",
        help="write the page without questions, answers and traces, as GAIA's terms require",
    )

    compare = add_command(commands, "compare", "cli.compare", "compare runs task by task")
    compare.add_argument(
        "runs",
        metavar="RUN",
        type=Path,
        nargs="+",
        help="run folders, or a sweep's folder; the first is the baseline",
    )
    compare.add_argument(
        "--scorer",
        choices=("gaia", "course", "function", "judge"),
        help="the scorer to compare by (default: a function or judge that all the runs used, else "
        "gaia)",
    )

    rescore = add_command(
        commands, "rescore", "cli.rescore", "post-process a run's raw answers again, with no agent"
    )
    rescore.add_argument("run", metavar="RUN", type=Path, help="a run folder, which is not changed")
    rescore.add_argument(
        "--out", metavar="NEW", type=Path, help="the new run folder (default: RUN-rescored)"
    )
    rescore.epilog = "No model is called unless you name one, which then does the format pass."
    add_model_flags(rescore)

    export = add_command(
        commands, "export", "cli.export", "write a run's answers or model calls to a file"
    )
    export.add_argument("run", metavar="RUN", type=Path, help="a run folder")
    export.add_argument(
        "--out", metavar="FILE", type=Path, help="the file to write (default: in the run folder)"
    )
    export.add_argument(
        "--format",
        choices=("jsonl", "csv", "chat"),
        help="jsonl for the leaderboard, csv for a table, or chat for every model call (default: "
        "csv if FILE ends in .csv, else jsonl)",
    )
    export.add_argument("--traces", action="store_true", help="add each task's reasoning_trace")


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `cli.running.run_sweep` reads."""
    group = parser.add_argument_group("running")
    group.add_argument(
        "--out", metavar="RUN", type=Path, help="the run folder (default: under runs/)"
    )
    group.add_argument(
        "--workers",
        metavar="N",
        type=positive,
        help="tasks to run at a time (default: 1, or one per thread of the Dask cluster)",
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


def _column(text: str) -> tuple[str, str]:
    part, _, name = text.partition("=")
    if not name.strip():
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form question=NAME")
    return part.strip().lower(), name


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()] or [text]
