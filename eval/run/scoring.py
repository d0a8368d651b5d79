"""Give a run's answers to a judge or to the user's function, and keep the verdicts."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from agent.core.config import AgentConfig
from agent.core.errors import CancelledError, ModelError, ModelUnavailableError, OutageError
from eval.base import disk
from eval.run.budget import Budget
from eval.scorers.function import FunctionScorer
from eval.scorers.judge import Judge
from eval.store.result import Result
from eval.store.stored_run import Run, StoredTask
from eval.store.verdicts import FILE, Verdict, case_of, read_verdicts, to_score
from tools.base.errors import GaiaError

logger = logging.getLogger(__name__)

Scorer = FunctionScorer | Judge
MAX_JUDGE_CALLS = 8  # At a time.


def make_scorers(
    config: AgentConfig, cancel: threading.Event, function: Callable[..., Any] | None = None
) -> list[Scorer]:
    """Make the scorers that the settings name. `function` overrides the setting `scorer`."""
    own, judge = function or config.scorer, config.for_role("judge")
    return [*([FunctionScorer(own)] if own else []), *([Judge(judge, cancel)] if judge else [])]


def score_run(
    run: Run, scorer: Scorer, budget: Budget, cancel: threading.Event, workers: int = 1
) -> str | None:
    """Score each answer that lacks a verdict of `scorer`, and return why it paused, if it did.

    The caller holds the run's lock.
    """
    disk.repair(file := run.folder / FILE)
    lines = [line for line in read_verdicts(run) if line.kind == scorer.kind]
    valid = [line for line in lines if line.version == scorer.version and line.score is not None]
    known = {(line.task_id, line.case): line for line in valid}
    is_paid, writing = scorer.kind == "judge", threading.Lock()
    pauses: list[str] = []
    errors: list[str] = []
    if valid and lines[-1].version != scorer.version:  # The last line says which scorer counts.
        unpaid = {"input_tokens": 0, "output_tokens": 0, "cost": 0}
        disk.append(file, disk.encode(valid[-1].model_dump() | unpaid))

    def score(task: StoredTask, result: Result) -> None:
        key = (task.task_id, case_of(task, result))
        # A function costs nothing, and may depend on more than its files, so it always runs.
        if cancel.is_set() or (is_paid and (key in known or pauses)):
            return
        if is_paid and (reason := budget.exhausted):
            pauses.append(reason)
            return
        try:
            fields = scorer(task, str(result.answer))
        except CancelledError:
            return
        except (ModelUnavailableError, OutageError) as error:
            pauses.append(f"The judge is unavailable. {error}")
            return
        except ModelError as error:
            fields = {"error": str(error)}
        named = {"kind": scorer.kind, "scorer": scorer.name, "version": scorer.version}
        verdict = Verdict.model_validate(named | fields | {"task_id": key[0], "case": key[1]})
        with writing:
            budget.spend_on_verdicts([verdict])
            if verdict != known.get(key):
                try:
                    disk.append(file, disk.encode(verdict.model_dump()))
                except GaiaError:
                    cancel.set()  # No other thread pays for a verdict that cannot be kept.
                    raise
            if verdict.error:
                errors.append(f"task {task.task_id}: {verdict.error}")

    with ThreadPoolExecutor(min(workers, MAX_JUDGE_CALLS) if is_paid else 1) as pool:
        try:
            list(pool.map(lambda pair: score(*pair), to_score(run)))
        except BaseException:
            cancel.set()
            raise
    if errors:
        logger.warning("%s could not score %d, such as %s", scorer.name, len(errors), errors[0])
    return pauses[0] if pauses else None
