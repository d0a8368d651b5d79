"""How the service's questions differ from those that a run has stored."""

from dataclasses import dataclass

from eval.run_folder import replace_tasks, store_task
from eval.stored_run import Run, StoredTask
from eval.tasks import Task
from tools.base.errors import InputError


@dataclass(frozen=True)
class Changes:
    """Task ids."""

    same: list[str]
    changed: list[str]
    added: list[str]
    removed: list[str]

    def describe(self) -> str:
        """Empty if nothing has changed."""
        kinds = {"changed": self.changed, "added": self.added, "removed": self.removed}
        parts = [f"{kind} {', '.join(ids)}" for kind, ids in kinds.items() if ids]
        return f"The service has {'; '.join(parts)}." if parts else ""


def find_changes(stored: list[StoredTask], tasks: list[Task]) -> Changes:
    old = {task.task_id: task for task in stored}
    new = {task.task_id: store_task(task) for task in tasks}
    return Changes(
        same=[key for key in new if key in old and old[key].asks_the_same(new[key])],
        changed=[key for key in new if key in old and not old[key].asks_the_same(new[key])],
        added=[key for key in new if key not in old],
        removed=[key for key in old if key not in new],
    )


def follow_changes(run: Run, tasks: list[Task]) -> Changes:
    """Make the service's `tasks` the run's, so that only new and changed ones are pending."""
    changes = find_changes(run.tasks, tasks)
    if run.tasks and not (changes.same or changes.changed):
        raise InputError(f"{run.folder} holds other questions.", "Start a new run with --out.")
    old = {task.task_id: task for task in run.tasks}
    # A file that cannot be downloaded today keeps the digest that it had.
    stored = [
        old[task.task_id] if task.unavailable and task.task_id in changes.same else store_task(task)
        for task in tasks
    ]
    if stored != run.tasks:
        replace_tasks(run.folder, stored)
    return changes
