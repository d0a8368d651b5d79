"""`gaia-agent export`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cli.flags import add_json_flag
from cli.terminal import printable, say
from eval.report.export import chat_lines, leaderboard_file, leaderboard_problems, table_file
from eval.report.wording import counted
from eval.store.run_folder import read_run, write_output
from eval.store.stored_run import Run, calls_path
from tools.base.errors import InputError


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    parser.add_argument("run", metavar="RUN", type=Path, help="a run folder")
    parser.add_argument(
        "--out", metavar="FILE", type=Path, help="the file to write (default: in the run folder)"
    )
    parser.add_argument(
        "--format",
        choices=("jsonl", "csv", "chat"),
        help="jsonl for the leaderboard, csv for a table, or chat for every model call (default: "
        "csv if FILE ends in .csv, else jsonl)",
    )
    parser.add_argument("--traces", action="store_true", help="add each task's reasoning_trace")


def run(args: Namespace) -> int:
    stored = read_run(args.run)
    if args.format == "chat":
        return _write_calls(stored, args)
    named_csv = args.out and args.out.suffix.lower() == ".csv"
    as_csv = args.format == "csv" or (args.format is None and named_csv)
    file = args.out or stored.folder / ("results.csv" if as_csv else "leaderboard.jsonl")
    content = table_file(stored) if as_csv else leaderboard_file(stored, traces=args.traces)
    write_output(file, content)

    problems = [] if as_csv else leaderboard_problems(stored)
    unfinished = len(stored.tasks) - len(stored.finished)
    facts = {"file": str(file), "unfinished": unfinished, "problems": problems}
    print(json.dumps(facts) if args.json else printable(str(file)))
    if unfinished:
        say(f"This run is partial: {counted(unfinished, 'task')} pending or failed.")
    if problems:
        say("\n  ".join(["GAIA's leaderboard would refuse this file:", *problems]))
    elif not as_csv:
        say(
            "The file meets the leaderboard's rules. "
            "It takes one a day, from accounts at least 60 days old."
        )
    return 0


def _write_calls(stored: Run, args: Namespace) -> int:
    without = [
        task.task_id
        for task in stored.tasks
        if not calls_path(stored.folder, task.task_id).exists()
    ]
    if len(without) == len(stored.tasks):
        raise InputError(
            f"{stored.folder} holds no model calls.",
            "Runs of the first release, and of agents that call their model themselves, keep none. "
            "For the replies in their steps, use --traces.",
        )
    file = args.out or stored.folder / "chat.jsonl"
    write_output(file, chat_lines(stored))
    facts = {"file": str(file), "tasks_without_calls": without}
    print(json.dumps(facts) if args.json else printable(str(file)))
    if without:
        say(f"The run holds no model calls for {counted(len(without), 'task')}.")
    return 0
