"""What the commands that make runs share: variants, budgets, progress and the exit status."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, closing

from cli.display.comparison import show_sweep
from cli.display.progress import ProgressDisplay
from cli.terminal import on_stop_signals, say
from eval.run.budget import Budget
from eval.run.cluster import connect
from eval.run.experiment import Experiment, MakeScorers, MakeSolver, default_folder
from eval.run.pools import Pool, Threads
from eval.run.sweep import Sweep
from eval.scorers.rows import rows_of
from eval.store.stored_run import Run
from eval.store.verdicts import scores_of
from eval.tasks.task import TaskSet


def run_sweep(
    args: Namespace,
    task_set: TaskSet,
    sweep: Sweep,
    make_solver: MakeSolver,
    show: Callable[[Run, bool], None],
    make_scorers: MakeScorers | None = None,
) -> int:
    """Run each variant, and return the exit status. `args` holds the flags of `add_run_flags`.

    At the end, a single run is printed by `show(run, as_json)`, and several as a comparison.
    """
    out = args.out or default_folder(task_set, sweep, args.config)
    budget = Budget(args.max_cost, args.token_budget)
    experiment = Experiment(task_set, sweep, out, budget, make_solver, make_scorers)

    def progress(number: int) -> ProgressDisplay:
        if len(experiment.plan) > 1:
            say(f"\nRun {number} of {len(experiment.plan)}")
        return ProgressDisplay()

    # Ctrl-C only sets `cancel`, since an exception could lose an answer that is not yet saved.
    with closing(experiment), _pool(args) as pool, on_stop_signals(experiment.cancel.set):
        paused = experiment.run(pool, progress)

    runs = experiment.runs()
    if len(runs) == 1:
        show(runs[0], args.json)
    else:
        show_sweep(runs, args.json)
    outcomes = {row.outcome for run in runs for row in rows_of(run)}
    used = {scorer.kind for scorers in experiment.scorers.values() for scorer in scorers}
    scores = [own for run in runs for kind, own in scores_of(run).items() if kind in used]
    if paused and paused == budget.exhausted:
        say(f"Paused. {paused} Raise that to resume.")
    elif paused:
        say(f"Paused. {paused} The same command resumes.")
    elif "pending" in outcomes or (used and experiment.cancel.is_set()):
        say("Stopped. The same command resumes.")
    elif "error" in outcomes:
        say("The same command tries the failed tasks again.")
    elif any(own.unscored for own in scores):
        say("The same command tries to score the remaining answers again.")
    else:
        return 0
    return 1


def _pool(args: Namespace) -> AbstractContextManager[Pool]:
    if args.scheduler:
        return connect(args.scheduler, args.workers)
    return closing(Threads(args.workers or 1))
