"""The service's questions as tasks for the runner."""

import re
from dataclasses import replace
from pathlib import Path

from eval.course.client import CourseClient
from eval.course.protocol import Question
from eval.sources.hub import HubDataset
from eval.tasks import Task
from tools.base.errors import GaiaError


def fetch_task(question: Question, folder: Path, client: CourseClient, dataset: HubDataset) -> Task:
    """The question as a task, with its file in the new `folder`."""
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
