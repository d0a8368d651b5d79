"""`gaia-agent eval`."""

import threading
from argparse import Namespace
from typing import Any

from agent import AgentConfig
from agent.models.remote.server import hub_token
from cli.options.common import agent_settings
from cli.running import run_sweep
from cli.summary import show_summary
from cli.terminal import say
from eval.run.rerun import select_tasks
from eval.run.scoring import Scorer, make_scorers
from eval.run.solver import Solver
from eval.run.sweep import read_sweep
from eval.store.stored_run import Run


def run(args: Namespace) -> int:
    sweep = read_sweep(
        args.config, **agent_settings(args), scorer=args.scorer, judge_model=args.judge_model
    )
    token = next(iter(sweep.variants.values())).get("hf_token")
    task_set = select_tasks(
        args.tasks,
        args.rerun,
        args.earlier,
        columns=dict(args.column),
        split=args.split,
        levels=args.level,
        ids=args.id,
        course=args.course,
        limit=args.limit,
        revision=args.revision,
        token=hub_token(AgentConfig.load(hf_token=token)),
    )
    if task_set.split != "test" and all(task.reference is None for task in task_set.tasks):
        say("These tasks have no `Final answer` or `answer`, so the run will have no score.")
        say("If the answers are in another column, add --column answer=NAME.")
    return run_sweep(args, task_set, sweep, _solver, _show, _scorers)


def _show(run: Run, as_json: bool) -> None:
    show_summary(run, as_json)
    if not as_json:
        say("\n`gaia-agent report RUN` explains the misses, and with --html shows every step.")


def _solver(settings: dict[str, Any], cancel: threading.Event) -> Solver:
    return Solver(AgentConfig.load(None, **settings), cancel)


def _scorers(settings: dict[str, Any], cancel: threading.Event) -> list[Scorer]:
    return make_scorers(AgentConfig.load(None, **settings), cancel)
