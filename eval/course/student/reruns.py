"""Tasks that the student has asked to have answered again.

For each such task, reruns.json stores how many attempts had ended at the time of the request. The
rerun is pending until one more has ended, so a crash or a pause cannot lose it or repeat it.
"""

from collections import Counter
from collections.abc import Collection

from pydantic import TypeAdapter, ValidationError

from eval.base import disk
from eval.store.run_folder import discard_steps, lock_run
from eval.store.stored_run import Run

FILE = "reruns.json"
_SHAPE = TypeAdapter(dict[str, int])


def remember_reruns(run: Run, task_ids: Collection[str]) -> None:
    """Note the request. Each of these tasks starts afresh, also if an earlier rerun was stopped."""
    discard_steps(run.folder, task_ids)
    ended = _ended(run)
    asked = {task_id: ended[task_id] for task_id in sorted({*pending_reruns(run), *task_ids})}
    with lock_run(run.folder):
        disk.replace(run.folder / FILE, disk.encode(asked))


def pending_reruns(run: Run) -> set[str]:
    try:
        asked = _SHAPE.validate_json((run.folder / FILE).read_bytes())
    except (OSError, ValidationError):
        return set()
    ended, finished = _ended(run), run.finished
    return {key for key, count in asked.items() if key in finished and ended[key] <= count}


def notes_on(run: Run) -> dict[str, str]:
    """For each task whose rerun failed or has not finished, say why the earlier answer counts."""
    results, notes = run.results, {}
    last = {
        result.task_id: result
        for result in run.attempts
        if not (result.interrupted or result.outdated)
    }
    for task_id, result in results.items():
        if last[task_id] is not result:
            reason = last[task_id].error or "The agent found no answer."
            notes[task_id] = f"The rerun failed, so the earlier answer stands.\n{reason}"
    for task_id in pending_reruns(run):
        notes[task_id] = "The rerun has not finished. Until it does, the earlier answer stands."
    return notes


def _ended(run: Run) -> Counter[str]:
    return Counter(result.task_id for result in run.attempts if not result.interrupted)
