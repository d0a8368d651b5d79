"""The Course tab's two jobs: checking the set-up, and answering the questions."""

from collections.abc import Collection
from dataclasses import replace

from agent import Step
from eval.course.student.run import CourseRun
from eval.course.student.watcher import Watcher
from eval.run.setup_checks import Finding
from eval.store.result import Result
from eval.store.run_folder import read_run
from eval.store.stored_run import Run
from tools import GaiaError
from ui.jobs import Job, Progress


def check(course: CourseRun, job: Job) -> None:
    replace(course, cancel=job.cancel).check(_JobWatcher(job))


def answer(course: CourseRun, rerun: Collection[str], workers: int, job: Job) -> None:
    """Answer the questions. On a pause, set `job.subject` to the number of attempts so far."""
    course = replace(course, cancel=job.cancel)
    if paused := course.answer(_JobWatcher(job), rerun=rerun, workers=workers):
        job.subject = len(read_run(course.folder).attempts)
        raise GaiaError(f"Paused, with the answers so far kept. {paused}")


class _JobWatcher(Watcher):
    """Copies a run's progress into the job, and collects the set-up findings in `job.result`."""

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
        self._job.live[task_id] = Progress()

    def on_step(self, task_id: str, step: Step) -> None:
        self._job.live[task_id].add_step(step)

    def on_wait(self, task_id: str, reason: str, seconds: float) -> None:
        self._job.live[task_id].begin_wait(reason, seconds)

    def on_result(self, result: Result) -> None:
        self._job.live.pop(result.task_id, None)
