"""A run's progress: a line for each finished task, above a bar with the totals."""

import time
from collections import Counter
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress
from rich.text import Text

from agent.models.human import HUMAN
from cli.display.tasks import describe
from cli.terminal import say
from eval.course.student.watcher import Watcher
from eval.report.wording import counted, dollars, duration
from eval.run.budget import Budget
from eval.run.setup_checks import Finding
from eval.scorers.rows import TaskRow, rows_of
from eval.store.result import Result
from eval.store.stored_run import Run


class ProgressDisplay:
    """Shows a run's progress."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False)
        # Refresh rarely, because on two cores each refresh stalls the embedded model.
        self._bar = Progress(
            BarColumn(bar_width=12),
            MofNCompleteColumn(),
            "{task.description}",
            console=self._console,
            transient=True,
            refresh_per_second=1,
            disable=not self._console.is_terminal,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._bar.stop()

    def on_start(self, run: Run) -> None:
        self._run, self._tasks = run, {task.task_id: task for task in run.tasks}
        self._outcomes = Counter(row.outcome for row in rows_of(run.only(run.finished)))
        self._spent = Budget()
        self._spent.spend(run.attempts, run.info)
        self._started, self._done_before = time.monotonic(), self._outcomes.total()
        total = len(run.tasks)
        model, agent = run.info.get("model"), (run.info.get("agent") or {}).get("name")
        if agent:
            say(f"Agent: {agent}")
        if model and model != agent:
            provider = run.info.get("provider")
            say(f"Model: {model} ({provider})" if provider else f"Model: {model}")
        say(f"Run:   {run.folder} ({total - self._done_before} of {total} tasks to do)")
        self._line = self._bar.add_task(self._totals(), total=total, completed=self._done_before)
        self._bar.disable |= model == HUMAN  # The bar would overwrite what the person types.
        self._bar.start()

    def on_result(self, result: Result) -> None:
        self._spent.spend([result], self._run.info)
        if result.interrupted:
            return
        row = TaskRow(self._tasks[result.task_id], result, self._run.kind)
        self._outcomes[row.outcome] += 1
        done, total = self._outcomes.total(), len(self._tasks)
        line = Text.assemble(f"[{done:>{len(str(total))}}/{total}] ", describe(row))
        if self._bar.disable:  # There is no bar, as in a log, so the line shows the totals.
            line.append(f"  [{self._totals()}]")
        self._console.print(line, soft_wrap=True)
        self._bar.update(self._line, completed=done, description=self._totals())

    def _totals(self) -> str:
        scored = any(task.reference is not None for task in self._run.tasks)
        parts = [
            *([f"{self._outcomes['right']} right"] if scored else []),
            counted(self._outcomes["error"], "error"),
            f"{self._spent.tokens:,} tokens",
            dollars(self._spent.cost) if self._run.info.get("prices") else "cost unknown",
        ]
        done = self._outcomes.total()
        if self._done_before < done < len(self._tasks):
            pace = (time.monotonic() - self._started) / (done - self._done_before)
            parts.append(f"{duration(pace * (len(self._tasks) - done))} left")
        return ", ".join(parts)


class CourseProgress(ProgressDisplay, Watcher):
    """Shows what a course run reports besides its results."""

    def on_status(self, text: str) -> None:
        say(text)

    def on_finding(self, name: str, finding: Finding) -> None:
        say(f"{name}: {finding.text}\n{finding.fix}".strip())

    def on_wait(self, task_id: str, reason: str, seconds: float) -> None:
        how_long = f" Trying again in {max(seconds, 1):.0f} s." if seconds else ""
        say(f"{task_id}: {reason}{how_long}")
