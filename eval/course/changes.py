"""How the service's questions differ from those that a run has stored."""

from dataclasses import dataclass

from eval.run_folder import StoredTask, _store
from eval.tasks import Task


@dataclass(frozen=True)
class Changes:
    """Task ids."""

    same: list[str]
    changed: list[str]
    added: list[str]
    removed: list[str]


def find_changes(stored: list[StoredTask], tasks: list[Task]) -> Changes:
    old = {task.task_id: task for task in stored}
    new = {task.task_id: _store(task) for task in tasks}
    return Changes(
        same=[key for key in new if key in old and _is_same(old[key], new[key])],
        changed=[key for key in new if key in old and not _is_same(old[key], new[key])],
        added=[key for key in new if key not in old],
        removed=[key for key in old if key not in new],
    )


def _is_same(old: StoredTask, new: StoredTask) -> bool:
    """Line endings do not count, and nor does the name of a file whose content can be compared."""
    if old.question.strip().splitlines() != new.question.strip().splitlines():
        return False
    if old.file_sha256 and new.file_sha256:
        return old.file_sha256 == new.file_sha256
    return old.file_name == new.file_name
