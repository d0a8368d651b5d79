"""`gaia-agent eval-extraction`."""

import tempfile
from argparse import Namespace
from pathlib import Path

from cli.extraction_summary import show_summary
from cli.running import run_sweep
from eval.run.extraction import ExtractionSolver, load_reports, read_variants
from eval.tasks.task import TaskSet
from tools.finance.storage import file_at

FLAGS = ("model", "base_url", "method", "fields", "prompts")


def run(args: Namespace) -> int:
    sweep = read_variants(args.config, **{name: getattr(args, name) for name in FLAGS})
    with tempfile.TemporaryDirectory() as scratch:
        tasks = load_reports(args.truth, file_at(args.pdfs or args.truth.parent), Path(scratch))
        reports = TaskSet(f"local:{args.truth.name}", tasks)
        return run_sweep(args, reports, sweep, ExtractionSolver, show_summary)
