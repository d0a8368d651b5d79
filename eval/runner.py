"""Run tasks in parallel into a run folder. Only the calling thread writes it."""

import math
import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, Protocol

from eval.budget import Budget
from eval.pools import Pool, Threads
from eval.result import PAUSED, Result
from eval.run_folder import Run, open_run
from eval.tasks import Task, TaskSet

GRACE_SECONDS = 2


class Solves(Protocol):
    """What the runner needs of a solver. To run on a cluster it must also pickle."""

    def __call__(self, task: Task) -> Result: ...

    def describe(self) -> dict[str, Any]:
        """Its part of run.json: `kind`, `model`, `prices`, `config` and `fingerprint`."""


def run_tasks(
    folder: Path,
    task_set: TaskSet,
    solver: Solves,
    *,
    pool: Pool | None = None,
    cancel: threading.Event | None = None,
    budget: Budget | None = None,
    rerun: Collection[str] = (),
    on_start: Callable[[Run], object] = lambda run: None,
    on_result: Callable[[Result], object] = lambda result: None,
) -> str | None:
    """Start or resume the run in `folder`, and return why it paused, if it did.

    It solves the tasks that are pending, failed or in `rerun`. After a pause or `cancel` no task
    starts, and those under way are still recorded.
    """
    pool, cancel, budget = pool or Threads(1), cancel or threading.Event(), budget or Budget()
    paused = None
    with open_run(folder, describe(task_set, solver), task_set.tasks) as writer:
        on_start(writer.run.only({task.task_id for task in task_set.tasks}))
        done = writer.run.finished - set(rerun)
        waiting = [task for task in reversed(task_set.tasks) if task.task_id not in done]

        def may_start() -> bool:
            return not (paused or budget.exhausted or cancel.is_set())

        try:
            for result in _solve(waiting, solver, pool, may_start, cancel):
                if result.stopped_by == PAUSED:
                    paused = result.error
                if not result.interrupted or result.steps:  # Paid-for steps are kept.
                    writer.append(result)
                    budget.spend([result], writer.run.info)
                    on_result(result)
        except BaseException:
            cancel.set()  # Nobody would record the answers that are under way.
            raise
    return paused or (budget.exhausted if waiting else None)


def describe(task_set: TaskSet, solver: Solves) -> dict[str, Any]:
    """The content of run.json."""
    source = {"task_set": task_set.name, "split": task_set.split, "revision": task_set.revision}
    solver_info = solver.describe()
    return {
        **stamp(),
        **source,
        "task_set_size": task_set.size,
        "placeholders": {task.task_id: task.level for task in task_set.placeholders},
        **solver_info,
        "fingerprint": solver_info["fingerprint"] | source,
    }


def stamp() -> dict[str, str]:
    """Which release makes a run, and when."""
    try:
        release = version("gaia-agent")
    except PackageNotFoundError:  # A Space runs the files without installing them.
        release = "unknown"
    return {"version": release, "created": datetime.now(UTC).isoformat(timespec="seconds")}


def _solve(
    waiting: list[Task],
    solver: Solves,
    pool: Pool,
    may_start: Callable[[], bool],
    cancel: threading.Event,
) -> Iterator[Result]:
    """Results as they come. A task starts only once the results before it have been taken."""
    running: set[Future[Result]] = set()
    give_up_at = math.inf
    while time.monotonic() < give_up_at:
        while waiting and len(running) < pool.size and may_start():
            task = waiting.pop()
            if task.unavailable:
                yield Result.failure(task.task_id, task.unavailable)
            else:
                running.add(pool.submit(solver, replace(task, reference=None)))
        if not running:
            return
        if cancel.is_set():  # A download or someone's own tool does not look at it.
            give_up_at = min(give_up_at, time.monotonic() + GRACE_SECONDS)
        # With a timeout, because on Windows Ctrl-C cannot interrupt an endless wait.
        done, running = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
        yield from (future.result() for future in done)
