"""`gaia-agent export`."""

import json
from argparse import Namespace

from cli.terminal import printable, say
from eval.report.export import leaderboard_file, leaderboard_problems, table_file
from eval.report.wording import counted
from eval.run_folder import read_run, write_output


def run(args: Namespace) -> int:
    stored = read_run(args.run)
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
