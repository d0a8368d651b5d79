"""`gaia-agent eval`."""

import threading
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from agent import AgentConfig
from cli.display.summary import show_summary
from cli.flags import (
    add_agent_flags,
    add_json_flag,
    add_model_flags,
    add_run_flags,
    flag_settings,
    positive,
)
from cli.terminal import say
from eval.run.rerun import select_tasks
from eval.run.sweep import read_sweep
from eval.store.stored_run import Run


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    parser.add_argument(
        "tasks",
        metavar="TASKS",
        nargs="?",
        default="sample",
        help="`gaia`, `sample` (the default), a Hub dataset's id, a folder in GAIA's layout, "
        "or a task file",
    )
    chosen = parser.add_argument_group("which tasks")
    chosen.add_argument(
        "--split", default="validation", help="the dataset's split (default: validation)"
    )
    several: dict[str, Any] = {"type": _items, "action": "extend", "default": []}
    only = "only tasks with these values; repeat the flag, or use commas"
    chosen.add_argument("--level", metavar="N", help=only, **several)
    chosen.add_argument("--id", metavar="ID", help=only, **several)
    chosen.add_argument(
        "--course", action="store_true", help="only the Agents Course's 20 questions"
    )
    chosen.add_argument("--limit", metavar="N", type=positive, help="only the first N tasks")
    chosen.add_argument(
        "--revision",
        metavar="COMMIT",
        help="the revision of a Hub dataset (default for GAIA: a pinned commit)",
    )
    chosen.add_argument(
        "--column",
        metavar="PART=NAME",
        type=_column,
        action="append",
        default=[],
        help="the column that holds a task's id, question, answer, level or file; repeat the flag "
        "for each one",
    )
    chosen.add_argument(
        "--rerun",
        metavar="WHICH",
        help="only the `misses`, `errors` or `limits` of the run at --from, into a new run",
        **several,
    )
    chosen.add_argument(
        "--from",
        metavar="RUN",
        type=Path,
        dest="earlier",
        help="the earlier run that --rerun takes its tasks from",
    )
    scoring = parser.add_argument_group("scoring, besides GAIA's and the course's rules")
    scoring.add_argument(
        "--scorer",
        metavar="FILE.py:NAME",
        help="your own scoring function, called with (answer, reference)",
    )
    scoring.add_argument("--judge-model", metavar="MODEL", help="a model that judges each answer")
    add_run_flags(parser)
    add_model_flags(parser)
    add_agent_flags(parser)


def run(args: Namespace) -> int:
    from agent.models.remote.server import hub_token
    from cli.running import run_sweep
    from eval.run.scoring import Scorer, make_scorers
    from eval.run.solver import Solver

    sweep = read_sweep(
        args.config, **flag_settings(args), scorer=args.scorer, judge_model=args.judge_model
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

    def solver(settings: dict[str, Any], cancel: threading.Event) -> Solver:
        return Solver(AgentConfig.load(None, **settings), cancel, hidden=task_set.files)

    def scorers(settings: dict[str, Any], cancel: threading.Event) -> list[Scorer]:
        return make_scorers(AgentConfig.load(None, **settings), cancel)

    return run_sweep(args, task_set, sweep, solver, _show, scorers)


def _show(run: Run, as_json: bool) -> None:
    show_summary(run, as_json)
    if not as_json:
        say("\n`gaia-agent report RUN` explains the misses, and with --html shows every step.")


def _column(text: str) -> tuple[str, str]:
    part, _, name = text.partition("=")
    if not name.strip():
        raise ArgumentTypeError(f"{text!r} is not of the form question=NAME")
    return part.strip().lower(), name


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()] or [text]
