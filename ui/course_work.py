"""The Course tab's two jobs: checking the set-up, and answering the questions."""

from collections.abc import Collection
from dataclasses import replace

from agent import Step
from eval.course.run import CourseRun, Watcher
from eval.run_folder import Run
from eval.setup_checks import Finding
from tools import GaiaError
from ui.jobs import Job


def check(course: CourseRun, job: Job) -> None:
    replace(course, cancel=job.cancel).check(_JobWatcher(job))


def answer(course: CourseRun, rerun: Collection[str], job: Job) -> None:
    if paused := replace(course, cancel=job.cancel).answer(_JobWatcher(job), rerun=rerun):
        raise GaiaError(f"Paused, with the answers so far kept. {paused}")


class _JobWatcher(Watcher):
    """The job's subject is the task under way, and its result is the list of findings."""

    def __init__(self, job: Job) -> None:
        self._job = job
        job.result = []

    def on_status(self, text: str) -> None:
        self._job.note = text

    def on_finding(self, name: str, finding: Finding) -> None:
        self._job.result.append((name, finding))

    def on_start(self, run: Run) -> None:
        self._job.note = f"Answering with {run.info.get('model')}"

    def on_task(self, task_id: str) -> None:
        self._job.subject, self._job.steps = task_id, []

    def on_step(self, task_id: str, step: Step) -> None:
        self._job.steps.append(step)
