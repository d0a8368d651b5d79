"""How the service's questions differ from those that a run has stored."""

from dataclasses import dataclass

from eval.store.run_folder import replace_tasks, store_task
from eval.store.stored_run import Run, StoredTask
from eval.tasks.task import Task
from tools.base.errors import InputError


@dataclass(frozen=True)
class Changes:
    """The ids of the tasks, grouped by how they have changed."""

    same: list[str]
    changed: list[str]
    added: list[str]
    removed: list[str]

    def describe(self) -> str:
        """Return the changes as a sentence, or an empty string if there are none."""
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
    """Replace the run's tasks with the service's, so that new and changed ones become pending."""
    changes = find_changes(run.tasks, tasks)
    if run.tasks and not (changes.same or changes.changed):
        raise InputError(f"{run.folder} holds other questions.", "Start a new run with --out.")
    old = {task.task_id: task for task in run.tasks}
    # If a task's file cannot be downloaded now, keep the digest that is stored for it.
    stored = [
        old[task.task_id] if task.unavailable and task.task_id in changes.same else store_task(task)
        for task in tasks
    ]
    if stored != run.tasks:
        replace_tasks(run.folder, stored)
    return changes
