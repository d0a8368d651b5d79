"""The scores that a judge or the user's own function gave, kept in a run's verdicts.jsonl."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from eval.base import disk
from eval.store.result import Result
from eval.store.stored_run import Run, StoredTask
from tools.base.record import digest

FILE = "verdicts.jsonl"
Kind = Literal["function", "judge"]


class Verdict(BaseModel):
    """One line of the file, which is only ever appended to."""

    task_id: str
    kind: Kind
    scorer: str
    """The function's name, or the model's."""
    version: str
    """A digest of the function's files, or of the model's name and its prompt."""
    case: str
    """A digest of the question, the answer and the reference that were scored."""
    score: float | None = None
    """From 0 to 1, or None if the scorer failed."""
    reply: str | None = None
    error: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0
    """In dollars, or None if the judge's prices are not known."""


@dataclass(frozen=True)
class Scores:
    """The scores that the latest scorer of one kind gave to a run's current answers."""

    scorer: str
    version: str
    by_task: dict[str, float]
    """Each task that has a reference and a score. One that has no answer scores 0."""
    unscored: list[str]
    """The tasks whose answer still lacks a verdict."""
    lines: list[Verdict]
    """All verdicts of this kind on the run's tasks, also those that no longer count."""

    @property
    def usage(self) -> dict[str, Any]:
        costs = [line.cost for line in self.lines]
        return {
            "input_tokens": sum(line.input_tokens for line in self.lines),
            "output_tokens": sum(line.output_tokens for line in self.lines),
            "cost": None if None in costs else sum(filter(None, costs), 0.0),
        }


def case_of(task: StoredTask, result: Result) -> str:
    return digest([task.question, result.answer, task.reference])


def to_score(run: Run) -> list[tuple[StoredTask, Result]]:
    """The tasks that have a reference and an answer."""
    results = run.results
    pairs = ((task, results.get(task.task_id)) for task in run.tasks if task.reference is not None)
    return [(task, result) for task, result in pairs if result and result.status == "answered"]


def read_verdicts(run: Run) -> list[Verdict]:
    return disk.read_lines(run.folder / FILE, Verdict.model_validate)


def scores_of(run: Run) -> dict[Kind, Scores]:
    """Return the scores for each kind of scorer that the run has used."""
    verdicts, found = read_verdicts(run), {}
    task_ids = {task.task_id for task in run.tasks}
    for kind, last in {line.kind: line for line in verdicts}.items():
        lines = [line for line in verdicts if line.kind == kind and line.task_id in task_ids]
        known = {
            (line.task_id, line.case): line.score
            for line in lines
            if line.version == last.version and line.score is not None
        }
        scores = {task.task_id: 0.0 for task in run.tasks if task.reference is not None}
        unscored = []
        for task, result in to_score(run):
            if (score := known.get((task.task_id, case_of(task, result)))) is None:
                unscored.append(task.task_id)
                del scores[task.task_id]
            else:
                scores[task.task_id] = score
        found[kind] = Scores(last.scorer, last.version, scores, unscored, lines)
    return found
