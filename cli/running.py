"""What the commands that make runs share: variants, budgets, progress and the exit status."""

import json
import re
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from agent import AgentConfig
from cli.compare import show_comparison
from cli.progress import ProgressDisplay
from cli.terminal import on_stop_signals, say
from eval.budget import Budget
from eval.cluster import connect
from eval.pools import Pool, Threads
from eval.report.compare import compare, totals
from eval.rows import rows_of
from eval.run_folder import Run, check_resume, is_run, open_run, read_run
from eval.runner import Solves, describe, run_tasks
from eval.sweep import Sweep
from eval.tasks import TaskSet
from tools.base.errors import InputError

MakeSolver = Callable[[dict[str, Any], threading.Event], Solves]


def run_sweep(
    args: Namespace,
    task_set: TaskSet,
    sweep: Sweep,
    make_solver: MakeSolver,
    show: Callable[[Run, bool], None],
) -> int:
    """Run each variant, and return the exit status. `args` holds the flags of `add_run_flags`.

    A single run ends in `show(run, as_json)`, and several end in a comparison.
    """
    plan = sweep.runs(args.out or _default_folder(task_set, sweep, args.config))
    cancel, budget = threading.Event(), Budget(args.max_cost, args.token_budget)
    solvers: dict[str, Solves] = {}
    for name, _, folder in plan:  # Whatever would stop a later run is found before one is paid.
        stored = read_run(folder) if is_run(folder) else None
        if name not in solvers:
            solvers[name] = _solver(name, sweep.variants[name], stored, make_solver, cancel)
        _admit(describe(task_set, solvers[name]), task_set, stored, budget)

    paused = None
    with _pool(args) as pool, on_ctrl_c(cancel):
        for name, repeat, folder in plan:  # So that a paused sweep shows all that is pending.
            info = describe(task_set, solvers[name]) | sweep.labels(name, repeat)
            with open_run(folder, info, task_set.tasks):
                pass
        for number, (name, _, folder) in enumerate(plan, 1):
            if paused or cancel.is_set():
                break
            if len(plan) > 1:
                say(f"\nRun {number} of {len(plan)}")
            with ProgressDisplay() as progress:
                paused = run_tasks(
                    folder,
                    task_set,
                    solvers[name],
                    pool=pool,
                    cancel=cancel,
                    budget=budget,
                    on_start=progress.start,
                    on_result=progress.advance,
                )

    task_ids = {task.task_id for task in task_set.tasks}
    runs = [read_run(folder).only(task_ids) for _, _, folder in plan]
    if len(runs) == 1:
        show(runs[0], args.json)
    else:
        _show_sweep(runs, args.json)
    outcomes = {row.outcome for run in runs for row in rows_of(run)}
    if paused and paused == budget.exhausted:
        say(f"Paused. {paused} Raise that to resume.")
    elif paused:
        say(f"Paused. {paused} The same command resumes.")
    elif "pending" in outcomes:
        say("Stopped. The same command resumes.")
    elif "error" in outcomes:
        say("The same command tries the failed tasks again.")
    else:
        return 0
    return 1


@contextmanager
def on_ctrl_c(cancel: threading.Event) -> Iterator[None]:
    """Set `cancel` rather than raise, since an exception could land between answer and disk."""
    with on_stop_signals(cancel.set):
        yield


def _solver(
    name: str,
    settings: dict[str, Any],
    stored: Run | None,
    make_solver: MakeSolver,
    cancel: threading.Event,
) -> Solves:
    is_ours = stored and not stored.info.get("agent")
    if stored and is_ours and not settings.get("model") and not AgentConfig.load().model:
        # A run keeps its model, whatever the default is now.
        settings = settings | {"model": stored.info.get("model")}
    try:
        return make_solver(settings, cancel)
    except InputError as error:
        raise InputError(f"Variant {name}: {error}" if name else str(error)) from error


def _admit(info: dict[str, Any], task_set: TaskSet, stored: Run | None, budget: Budget) -> None:
    """Check that a run can go ahead, and charge what it has already spent to `budget`."""
    if stored:
        check_resume(stored, info, task_set.tasks)
        info = info if info.get("prices") else stored.info
        budget.spend(stored.attempts, info)
    if budget.max_cost is not None and not info.get("prices"):
        raise InputError(
            f"--max-cost needs prices, and the provider of {info.get('model')} lists none.",
            "Set input_price and output_price (dollars a million tokens), or use --token-budget.",
        )


def _pool(args: Namespace) -> AbstractContextManager[Pool]:
    if args.scheduler:
        return connect(args.scheduler, args.workers)
    return closing(Threads(args.workers or 1))


def _show_sweep(runs: list[Run], as_json: bool) -> None:
    try:
        comparison = compare(runs)
    except InputError:
        comparison = {}
        say("Too little is finished for a comparison.")
    if as_json:
        print(json.dumps(totals(runs) | comparison))
    elif comparison:
        show_comparison(comparison)


def _default_folder(task_set: TaskSet, sweep: Sweep, config: Path | None) -> Path:
    parts = [Path(task_set.name.removeprefix("local:")).stem]
    if task_set.split not in (None, "validation"):
        parts.append(str(task_set.split))
    if config:
        parts.append(config.stem)
    if agent := sweep.variants.get("", {}).get("agent"):
        parts.append(Path(str(agent)).name.replace(".py:", "-"))
    if model := sweep.variants.get("", {}).get("model"):
        parts.append(Path(str(model)).name)
    return Path("runs", re.sub(r"[^\w.-]+", "-", "-".join(parts)))
