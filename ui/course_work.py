"""The Course tab's two jobs: checking the set-up, and answering the questions."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from agent import AgentConfig
from agent.errors import check_cancelled
from agent.models.choose import choose_model
from agent.models.messages import message
from agent.models.metered import MeteredModel
from agent.models.remote import hub_token
from eval.course.client import CourseClient
from eval.course.questions import fetch_tasks, finished, missing_files, select
from eval.course.solver import CourseSolver
from eval.result import Result
from eval.runner import run_tasks
from eval.sources.hub import HubDataset
from eval.tasks import Task
from tools import GaiaError
from tools.sandbox.confine import sandbox_level
from ui.jobs import PREPARING, Job
from ui.site import Visitor

FETCHING = "Fetching the questions and their files"
NOTHING_LEFT = "None is left. Submit them, tick some to rerun, or use Start over for a new run."


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    text: str


def check_set_up(visitor: Visitor, client: CourseClient, config: AgentConfig, job: Job) -> None:
    """The job's result is a list of checks. The model is asked for one token, and last."""
    level = sandbox_level()
    confined = level in ("full", "macos")
    text = "Generated code is confined." if confined else f"Weak ({level}): see docs/security.md."
    job.result = checks = [Check("Sandbox", confined, text)]

    job.note = FETCHING
    try:
        with _tasks(visitor, client) as tasks:
            checks.append(Check("Service", True, f"{client.url} has {len(tasks)} questions."))
            checks.append(_files_check(tasks, visitor.folder))
    except GaiaError as error:
        checks.append(Check("Service", False, str(error)))

    check_cancelled(job.cancel)
    job.note = PREPARING
    try:
        model = MeteredModel(choose_model(config), job.cancel)
        model.generate([message("user", "Hi")], max_tokens=1)
        checks.append(Check("Model", True, f"{model.model_id} replied to a test message."))
    except GaiaError as error:
        check_cancelled(job.cancel)
        checks.append(Check("Model", False, str(error)))


def answer(
    visitor: Visitor, client: CourseClient, config: AgentConfig, rerun: Collection[str], job: Job
) -> None:
    """The job's subject is the task under way. The answers are in the visitor's folder."""
    job.note = FETCHING
    with _tasks(visitor, client) as tasks:
        if not (files := _files_check(tasks, visitor.folder)).passed:
            job.result = [files]
        task_set = select(tasks, visitor.folder, rerun)
        if not rerun and finished(visitor.folder) >= {task.task_id for task in tasks}:
            job.result = [Check("Tasks", True, NOTHING_LEFT)]
            return
        check_cancelled(job.cancel)
        job.note = PREPARING
        solver = _WatchedSolver(client.url, config, job)
        job.note = f"Answering with {solver.agent.model.model_id}"
        paused = run_tasks(visitor.folder, task_set, solver, cancel=job.cancel, rerun=rerun)
    if paused:
        raise GaiaError(f"Paused, with the answers so far kept. {paused}")


class _WatchedSolver(CourseSolver):
    def __init__(self, service: str, config: AgentConfig, job: Job) -> None:
        super().__init__(service, config, job.cancel, lambda _, step: job.steps.append(step))
        self._job = job

    def __call__(self, task: Task) -> Result:
        self._job.subject, self._job.steps = task.task_id, []
        return super().__call__(task)


@contextmanager
def _tasks(visitor: Visitor, client: CourseClient) -> Iterator[list[Task]]:
    # The shared cache would give a guest the gated files that the owner's token fetched.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        private = None if visitor.is_owner else Path(cache)
        with fetch_tasks(client, HubDataset(hub_token(visitor.config), cache=private)) as tasks:
            yield tasks


def _files_check(tasks: list[Task], folder: Path) -> Check:
    if not (missing := missing_files(tasks, folder)):
        return Check("Files", True, "Every file that is needed is within reach.")
    names = ", ".join(task.file.name for task in missing if task.file)
    return Check("Files", False, f"Left for later: {names}.\n{missing[0].unavailable}")
