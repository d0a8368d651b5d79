"""The service's questions as tasks for the runner."""

import re
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from eval.course.client import CourseClient
from eval.course.protocol import Question
from eval.run_folder import is_run, read_run
from eval.sources.hub import HubDataset
from eval.tasks import Task, TaskSet
from tools.base.errors import GaiaError, InputError


def default_folder(client: CourseClient) -> Path:
    """One for each service, which the page and the command line share."""
    address = urlsplit(client.url)
    suffix = "" if client.official else f"-{address.netloc}{address.path}"
    return Path("runs", re.sub(r"[^\w.-]+", "-", f"course{suffix}"))


@contextmanager
def fetch_tasks(client: CourseClient, dataset: HubDataset) -> Iterator[list[Task]]:
    """The questions, with their files for as long as this lasts. No model is called."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as files:
        yield [
            _task(question, Path(files, str(number)), client, dataset)
            for number, question in enumerate(client.questions())
        ]


def finished(folder: Path) -> set[str]:
    """The ids that a resume leaves alone. A run that has not begun has none."""
    return read_run(folder).finished if is_run(folder) else set()


def missing_files(tasks: list[Task], folder: Path) -> list[Task]:
    """The tasks that are still to do in `folder`, and cannot be for want of their file."""
    done = finished(folder)
    return [task for task in tasks if task.unavailable and task.task_id not in done]


def model_of(folder: Path) -> str | None:
    """A run keeps its model, whatever the default is now."""
    model = read_run(folder).info.get("model") if is_run(folder) else None
    return str(model) if model else None


def select(tasks: list[Task], folder: Path, rerun: Collection[str] = ()) -> TaskSet:
    """What the runner gets: every task, or only those in `rerun`."""
    by_id = {task.task_id: task for task in tasks}
    stored = {task.task_id for task in read_run(folder).tasks} if is_run(folder) else set()
    if stored and stored.isdisjoint(by_id):
        raise InputError(f"{folder} holds other questions.", "Start a new run with --out.")
    for task_id in rerun:
        if task_id not in by_id:
            raise InputError(f"The service has no task {task_id}.")
        if reason := by_id[task_id].unavailable:  # Its failure would replace an earlier answer.
            raise InputError(reason)
    return TaskSet("course", [task for task in tasks if not rerun or task.task_id in rerun])


def _task(question: Question, folder: Path, client: CourseClient, dataset: HubDataset) -> Task:
    task = Task(question.task_id, question.question, level=question.level)
    if not question.file_name:
        return task
    # The name is the service's, so it must not choose where the file is written.
    name = re.sub(r'[\x00-\x1f<>:"|?*]|^\.*$', "_", re.split(r"[/\\]", question.file_name)[-1])
    file = folder / name
    try:
        folder.mkdir()
        client.download(task.task_id, file)
    except (GaiaError, OSError) as from_service:
        try:
            file = dataset.fetch(f"2023/validation/{name}")
        except GaiaError as from_hub:
            reason = f"The file {name} is missing. {from_service}\n{from_hub}"
            return replace(task, file=file, unavailable=reason)
    return replace(task, file=file)
