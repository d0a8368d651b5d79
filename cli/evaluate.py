"""`gaia-agent eval`."""

import threading
from argparse import Namespace
from pathlib import Path
from typing import Any

from agent import AgentConfig
from cli.running import run_sweep
from cli.summary import show_summary
from eval import load_tasks
from eval.solver import Solver
from eval.sweep import read_sweep
from eval.tasks import TaskSet


def run(args: Namespace) -> int:
    sweep = read_sweep(args.config, model=args.model, base_url=args.base_url)
    tasks = load_tasks(args.tasks, split=args.split, levels=args.level, limit=args.limit)
    name = "sample" if args.tasks == "sample" else f"local:{Path(args.tasks).resolve().name}"
    return run_sweep(args, TaskSet(name, tasks, args.split), sweep, _solver, show_summary)


def _solver(settings: dict[str, Any], cancel: threading.Event) -> Solver:
    return Solver(AgentConfig.load(**settings), cancel)
