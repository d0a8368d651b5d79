"""`gaia-agent compare`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cli.display.comparison import show_comparison
from cli.display.pages import add_page_flags, wants_page, write_comparison
from cli.flags import add_json_flag
from eval.report.compare import compare, read_runs


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    parser.add_argument(
        "runs",
        metavar="RUN",
        type=Path,
        nargs="*",
        help="run folders, or a sweep's folder; the first is the baseline",
    )
    parser.add_argument(
        "--scorer",
        choices=("gaia", "course", "function", "judge"),
        help="the scorer to compare by (default: a function or judge that all the runs used, else "
        "gaia)",
    )
    add_page_flags(parser, "comparison.html in the last folder")


def run(args: Namespace) -> int:
    folders = args.runs
    if args.html and Path(args.html).is_dir():  # In `--html RUN`, argparse gives RUN to --html.
        folders, args.html = [Path(args.html), *folders], ""
    runs = read_runs(folders)
    if runs and wants_page(args):
        write_comparison(args, runs, args.scorer, folders[-1])
    elif args.json:
        print(json.dumps(compare(runs, args.scorer)))
    else:
        show_comparison(compare(runs, args.scorer))
    return 0
