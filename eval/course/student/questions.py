"""The service's questions as tasks for the runner."""

import re
from dataclasses import replace
from pathlib import Path

from eval.course.protocol import NO_FILE, CourseQuestion
from eval.course.student.client import CourseClient
from eval.tasks.hub import HubDataset
from eval.tasks.task import Task
from tools.base.errors import GaiaError

_ASK = "Ask your instructor to put it on the server."
# Another service is probably a copy of the course's if an error has the course's 404 text, or a
# file name like GAIA's.
_LIKE_THE_COURSE = re.compile(r"No file path associated|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def fetch_task(
    question: CourseQuestion, folder: Path, client: CourseClient, dataset: HubDataset
) -> Task:
    """Turn the question into a task, and download its file into `folder`, which is created."""
    task = Task(question.task_id, question.question, level=question.level)
    if not question.file_name:
        return task
    # The name comes from the service, so it must not decide where the file is written.
    name = re.sub(r'[\x00-\x1f<>:"|?*]|^\.*$', "_", re.split(r"[/\\]", question.file_name)[-1])
    task = replace(task, file=folder / name)
    try:
        folder.mkdir()
        client.download(task.task_id, folder / name)
        return task
    except (GaiaError, OSError) as error:
        missing = f"The file {name} is missing. {error}"
    if not client.official and (NO_FILE in missing or not _LIKE_THE_COURSE.search(missing)):
        return replace(task, unavailable=f"{missing}\n{_ASK}")
    try:  # The course's service no longer has its files, so try the GAIA dataset.
        return replace(task, file=dataset.fetch(f"2023/validation/{name}"))
    except GaiaError as error:
        whose = "" if client.official else f"{_ASK} If the questions are GAIA's: "
        return replace(task, unavailable=f"{missing}\n{whose}{error}")
