"""Run tasks in parallel into a run folder."""

import logging
import math
import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from agent.core.errors import AccountError
from eval.base.provenance import provenance, stamp
from eval.run.budget import Budget
from eval.run.pools import Pool, Threads
from eval.store.records import TaskRecord
from eval.store.result import OUTAGE_FLAG, PAUSED, Result
from eval.store.run_folder import RunWriter, open_run
from eval.store.stored_run import Run
from eval.tasks.task import Task, TaskSet
from tools.base.errors import GaiaError

logger = logging.getLogger(__name__)

GRACE_SECONDS = 2
MAX_OUTAGES = 3  # Tasks in a row that may fail through an outage before the run pauses.


class Solves(Protocol):
    """What the runner needs of a solver. To run on a cluster it must also pickle."""

    def __call__(self, task: Task) -> Result: ...

    def describe(self) -> dict[str, Any]:
        """Return `kind`, `model`, `prices`, `config` and `fingerprint` for run.json."""


def run_tasks(
    folder: Path,
    task_set: TaskSet,
    solver: Solves,
    *,
    pool: Pool | None = None,
    cancel: threading.Event | None = None,
    budget: Budget | None = None,
    rerun: Collection[str] = (),
    may_change: Collection[str] = (),
    on_start: Callable[[Run], object] = lambda run: None,
    on_result: Callable[[Result], object] = lambda result: None,
) -> str | None:
    """Start or resume the run in `folder`, and return why it paused, if it did.

    It solves the tasks that are pending, failed or in `rerun`. After a pause or `cancel` no task
    starts, and those under way are still recorded. `may_change` names the settings that may
    differ from the stored ones.
    """
    pool, cancel, budget = pool or Threads(1), cancel or threading.Event(), budget or Budget()
    with open_run(folder, describe(task_set, solver), task_set.tasks, may_change) as writer:
        on_start(writer.run.only(task_set.ids))
        done, tried = writer.run.finished - set(rerun), writer.run.results
        waiting = [task for task in reversed(task_set.tasks) if task.task_id not in done]
        # Tasks that met an outage go last, so that one that always fails cannot block the others.
        met_outage = {key for key, result in tried.items() if OUTAGE_FLAG in result.flags}
        waiting.sort(key=lambda task: task.task_id not in met_outage)
        recorder = _Recorder(writer, budget)

        def may_start() -> bool:
            return not (recorder.paused or budget.exhausted or cancel.is_set())

        def start(task: Task) -> Future[Result]:
            record = recorder.begin(task.task_id)
            return pool.submit(solver, replace(task, reference=None, columns={}, record=record))

        try:
            for result in _solve(waiting, start, pool, may_start, cancel):
                if recorder.finish(result):
                    on_result(result)
        except BaseException:
            cancel.set()  # Stop the running tasks, since their answers would not be recorded.
            raise
    return (budget.exhausted or recorder.paused) if waiting or recorder.paused else None


class _Recorder:
    """Writes each task's record and result, counts what they cost, and says when to pause."""

    def __init__(self, writer: RunWriter, budget: Budget) -> None:
        self.paused: str | None = None
        self._writer, self._budget, self._info = writer, budget, writer.run.info
        self._records: dict[str, TaskRecord] = {}
        self._outages = 0
        self._should_warn = bool(self._info.get("agent") and (budget.max_cost or budget.max_tokens))
        self._write_error: str | None = None

    def begin(self, task_id: str) -> TaskRecord:
        record = self._records[task_id] = self._writer.record(task_id)
        record.on_paid = lambda tokens: self._budget.add(tokens, self._info)
        record.may_pay = self._check_may_pay
        record.on_write_error = self._stop_paying
        return record

    def finish(self, result: Result) -> bool:
        """Write the result, unless it was interrupted before doing any work. True if written."""
        record = self._records.pop(result.task_id, None)
        result.model = result.model or self._info.get("model")
        self._count_outage(result)
        if result.stopped_by == PAUSED:
            self.paused = self.paused or result.error
        if record:
            # Replayed tokens are already counted in an earlier line of results.jsonl. `outside`
            # holds the tokens that the record did not see: all, if the solver does not use it.
            outside = result - record.replayed - record.paid
            self._budget.add(outside, self._info)
            result.set_usage(record.paid + outside)
        self._warn_if_uncounted(result)
        if result.interrupted and not (result.steps or result.input_tokens or result.new_calls):
            return False
        try:
            self._writer.append(result)
        except GaiaError as error:  # The other tasks' results may be small enough to fit.
            self._stop_paying(error)
            return False
        if record and not _goes_on_later(result, record):
            record.delete()
        return True

    def _warn_if_uncounted(self, result: Result) -> None:
        if self._should_warn and result.status == "answered":
            self._should_warn = False
            if not result.total_tokens:
                logger.warning("No model call was seen, so the budget cannot limit this agent.")

    def _stop_paying(self, error: GaiaError) -> None:
        """Pause every task before its next request, whose reply could not be kept."""
        self._write_error = self._write_error or f"{error.problem} Free some disk space."
        self.paused = self._write_error

    def _check_may_pay(self) -> None:
        if reason := self._write_error or self._budget.exhausted:
            raise AccountError(reason)

    def _count_outage(self, result: Result) -> None:
        if OUTAGE_FLAG in result.flags and self.paused:
            result.stopped_by = PAUSED
        elif OUTAGE_FLAG in result.flags:
            self._outages += 1
            if self._outages == MAX_OUTAGES:
                self.paused = (
                    f"The provider failed for {MAX_OUTAGES} tasks in a row. {result.error}"
                )
        elif result.status != "error":
            self._outages = 0


def _goes_on_later(result: Result, record: TaskRecord) -> bool:
    if result.interrupted or OUTAGE_FLAG in result.flags:
        return True
    return result.status == "error" and record.is_worth_keeping


def describe(task_set: TaskSet, solver: Solves) -> dict[str, Any]:
    """The content of run.json."""
    source = {"task_set": task_set.name, "split": task_set.split, "revision": task_set.revision}
    solver_info = solver.describe()
    return {
        **stamp(),
        **provenance(),
        **source,
        "task_set_size": task_set.size,
        "placeholders": {task.task_id: task.level for task in task_set.placeholders},
        **({"rerun": task_set.rerun} if task_set.rerun else {}),
        **solver_info,
        "fingerprint": solver_info["fingerprint"] | source,
    }


def _solve(
    waiting: list[Task],
    start: Callable[[Task], Future[Result]],
    pool: Pool,
    may_start: Callable[[], bool],
    cancel: threading.Event,
) -> Iterator[Result]:
    """Yield results as they finish. A new task starts only after the caller has handled them."""
    running: set[Future[Result]] = set()
    give_up_at = math.inf
    while time.monotonic() < give_up_at:
        while waiting and len(running) < pool.size and may_start():
            task = waiting.pop()
            if task.unavailable:
                yield Result.failure(task.task_id, task.unavailable)
            else:
                running.add(start(task))
        if not running:
            return
        # Wait only briefly, since a download or a user's own tool does not check `cancel`.
        if cancel.is_set():
            give_up_at = min(give_up_at, time.monotonic() + GRACE_SECONDS)
        # With a timeout, because on Windows Ctrl-C cannot interrupt an endless wait.
        done, running = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
        yield from (future.result() for future in done)
