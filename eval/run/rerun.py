"""Choose the tasks that an earlier run missed, failed at or did not finish within its limits."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from eval.scorers.rows import TaskRow, rows_of
from eval.store.run_folder import read_run
from eval.store.verdicts import scores_of
from eval.tasks.task import TaskSet, TaskSource, load_task_set
from tools.base.errors import InputError

GROUPS = ("misses", "errors", "limits")
_LIMITS = ("max_steps", "time_limit", "token_limit")


def select_tasks(
    source: TaskSource, rerun: Collection[str], earlier: Path | None, **selection: Any
) -> TaskSet:
    """Load tasks, passing `selection` to `load_task_set`.

    With `rerun`, load only the tasks in those groups of the `earlier` run.
    """
    if bool(rerun) != bool(earlier):
        raise InputError("A rerun needs both which tasks and which run: --rerun misses --from RUN.")
    if not earlier:
        return load_task_set(source, **selection)
    wanted = set(selection.pop("ids", ()))
    ids = [key for key in _task_ids(earlier, rerun) if key in wanted or not wanted]
    if not ids:
        raise InputError(f"None of those ids is among the {' or '.join(rerun)} of {earlier}.")
    try:
        return _as_rerun(load_task_set(source, ids=ids, **selection), earlier, rerun)
    except InputError as error:
        raise InputError(str(error), f"Name the tasks that {earlier} was run on.") from error


def _task_ids(folder: Path, groups: Collection[str]) -> list[str]:
    """List the tasks in `groups`. Misses go by the user's scorer, else the judge, else GAIA's."""
    if not groups or set(groups) - set(GROUPS):
        raise InputError(f"--rerun takes one or more of {', '.join(GROUPS)}.")
    run = read_run(folder)
    scores = scores_of(run)
    own = scores.get("function") or scores.get("judge")

    def groups_of(row: TaskRow) -> set[str]:
        if not row.result:
            return set()
        score = own.by_task.get(row.task.task_id, 1) if own else row.score
        applies = {
            "misses": row.task.reference is not None and score < 1,
            "errors": row.outcome == "error",
            "limits": row.result.stopped_by in _LIMITS,
        }
        return {name for name in applies if applies[name]}

    if task_ids := [row.task.task_id for row in rows_of(run) if groups_of(row) & set(groups)]:
        return task_ids
    raise InputError(f"{folder} has no {' or '.join(groups)}, so there is nothing to run again.")


def _as_rerun(task_set: TaskSet, folder: Path, groups: Collection[str]) -> TaskSet:
    """`task_set`, with a note of how it was selected."""
    run = read_run(folder)
    earlier = {task.task_id: task.question for task in run.tasks}
    for task in task_set.tasks:
        if earlier[task.task_id] != task.question:
            raise InputError(f"Task {task.task_id} has another question in {folder}.")
    note = {
        "of": folder.resolve().name,
        "groups": [name for name in GROUPS if name in groups],
        "by_references": "misses" in groups or run.is_selected_by_references,
    }
    return replace(task_set, rerun=note)
