"""`gaia-agent eval-extraction`."""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cli.display.extraction_summary import show_summary
from cli.flags import add_json_flag, add_method_flags, add_run_flags, flag_settings
from eval.tasks.task import TaskSet
from tools.finance.storage import file_at


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    parser.add_argument(
        "truth",
        metavar="TRUTH",
        type=Path,
        help="TSV, CSV, JSON or JSONL with file_name and ground_truth",
    )
    parser.add_argument(
        "--pdfs",
        metavar="DIR",
        help="the reports' folder or fsspec URL (default: the folder of TRUTH)",
    )
    add_run_flags(parser)
    add_method_flags(parser)


def run(args: Namespace) -> int:
    from cli.running import run_sweep
    from eval.run.extraction import ExtractionSolver, load_reports, read_variants

    sweep = read_variants(args.config, **flag_settings(args))
    with tempfile.TemporaryDirectory() as scratch:
        tasks = load_reports(args.truth, file_at(args.pdfs or args.truth.parent), Path(scratch))
        reports = TaskSet(f"local:{args.truth.name}", tasks)
        return run_sweep(args, reports, sweep, ExtractionSolver, show_summary)
