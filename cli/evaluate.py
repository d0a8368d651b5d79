"""`gaia-agent eval`."""

import re
import signal
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agent import AgentConfig
from cli.progress import progress_bar
from cli.report import show_summary
from cli.terminal import say
from eval import load_tasks
from eval.report import rows_of, summarise
from eval.run_folder import is_run, open_run, read_run
from eval.runner import run_tasks
from eval.solver import Solver


def run(args: Namespace) -> int:
    config = AgentConfig.load(args.config, model=args.model, base_url=args.base_url)
    tasks = load_tasks(args.tasks, split=args.split, levels=args.level, limit=args.limit)
    task_ids = {task.task_id for task in tasks}
    task_set = "sample" if args.tasks == "sample" else f"local:{Path(args.tasks).resolve().name}"
    folder = args.out or _default_folder(task_set, args.split, config.model)
    if not config.model and is_run(folder):  # A run keeps its model, whatever the default is now.
        config.model = read_run(folder).info.get("model")

    cancel = threading.Event()
    solver = Solver(config, cancel)
    with open_run(folder, solver.describe(task_set, args.split), tasks) as writer:
        say(f"Model: {solver.agent.model}")
        say(f"Run:   {folder} ({len(task_ids - writer.finished)} of {len(tasks)} tasks to do)")
        with _on_ctrl_c(cancel), progress_bar(rows_of(read_run(folder), task_ids)) as advance:
            paused = run_tasks(
                tasks, solver, writer, workers=args.workers, cancel=cancel, on_result=advance
            )

    stored = read_run(folder)
    summary = summarise(stored, rows_of(stored, task_ids))
    show_summary(summary, as_json=args.json)
    if paused:
        say(f"Paused. {paused} The same command resumes.")
    elif summary["pending"]:
        say("Stopped. The same command resumes.")
    elif summary["errors"]:
        say("The same command tries the failed tasks again.")
    return 1 if summary["pending"] or summary["errors"] else 0


def _default_folder(task_set: str, split: str, model: str | None) -> Path:
    parts = [Path(task_set.removeprefix("local:")).stem]
    parts += [split] * (split != "validation") + ([Path(model).name] if model else [])
    return Path("runs", re.sub(r"[^\w.-]+", "-", "-".join(parts)))


@contextmanager
def _on_ctrl_c(cancel: threading.Event) -> Iterator[None]:
    """Set `cancel` rather than raise, since an exception could land between answer and disk."""
    previous = signal.signal(signal.SIGINT, lambda *_: cancel.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
