"""`gaia-agent compare`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cli.display.comparison import show_comparison
from cli.flags import add_json_flag
from eval.report.compare import compare, read_runs


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    parser.add_argument(
        "runs",
        metavar="RUN",
        type=Path,
        nargs="+",
        help="run folders, or a sweep's folder; the first is the baseline",
    )
    parser.add_argument(
        "--scorer",
        choices=("gaia", "course", "function", "judge"),
        help="the scorer to compare by (default: a function or judge that all the runs used, else "
        "gaia)",
    )


def run(args: Namespace) -> int:
    comparison = compare(read_runs(args.runs), args.scorer)
    if args.json:
        print(json.dumps(comparison))
    else:
        show_comparison(comparison)
    return 0
