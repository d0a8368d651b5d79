"""The Course tab: run the tasks and show the answers. See also course_submit and course_keep."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from eval.base.prices import cost_of
from eval.course.student.reruns import notes_on, pending_reruns
from eval.course.student.run import CourseRun, last_model
from eval.scorers.rows import Row, rows_of
from eval.store.run_folder import is_run, read_run
from eval.store.stored_run import Run
from tools import GaiaError, InputError
from ui import browser, course_work
from ui.course_keep import KeepSection
from ui.course_state import CourseState
from ui.course_submit import SubmitSection
from ui.jobs import Job
from ui.markup import render
from ui.model_choice import ModelChoice
from ui.site import Visitor
from ui.tab import Tab, Updates, panel

WORKERS = (1, 2, 4, 8)
WORKERS_ON_A_SPACE = (1, 2)


class CourseTab(Tab):
    title = "Course"

    def build(self) -> list[Any]:
        self._states: defaultdict[Path, CourseState] = defaultdict(CourseState)
        choices = WORKERS_ON_A_SPACE if self.site.space else WORKERS
        with gr.Row(elem_classes="toolbar"):
            self.check_button = gr.Button("Check the set-up")
            self.run_button = gr.Button("Run", variant="primary")
            self.stop_button = gr.Button("Stop", interactive=False)
            self.rerun_button = gr.Button("Rerun the ticked tasks", interactive=False)
            workers = gr.Dropdown(
                choices, label="Tasks at a time", filterable=False, elem_id="workers"
            )
        self.status = panel("course-status")
        with gr.Row():
            with gr.Column(scale=3):
                self.tasks = self.table("tasks", self.open_task)
            with gr.Column(scale=2):
                self.task = panel("task")
        ticked, ids = gr.JSON(visible=False), browser.ticked_rows("tasks")
        self.on(self.run_button.click, self.run, [workers], with_model=True)
        self.on(self.stop_button.click, self.stop)
        self.on(self.rerun_button.click, self.rerun, [ticked, workers], with_model=True, first=ids)
        self.on(self.check_button.click, self.check, with_model=True)
        self._submit, keep = SubmitSection(self, self._states), KeepSection(self, self._states)
        buttons = [self.run_button, self.stop_button, self.rerun_button, self.check_button]
        return [*buttons, self.status, self.tasks, self.task, *self._submit.shown, *keep.shown]

    def view(self, visitor: Visitor, job: Job) -> Updates:
        try:
            run = read_run(visitor.folder) if is_run(visitor.folder) else None
            return self._view_run(visitor, job, run) | self._submit.view(visitor, job, run)
        except GaiaError as error:
            return {self.status: render("parts", "notice", "failed", str(error))}

    def _view_run(self, visitor: Visitor, job: Job, run: Run | None) -> Updates:
        state, idle = self._states[visitor.folder], not job.running
        if idle and run and job.subject not in (None, len(run.attempts)):
            job = Job()  # The command line has continued the run, so the job's status is stale.
        rows, notes = (rows_of(run), notes_on(run)) if run else ([], {})
        live = {} if idle else dict(job.live)
        latest = run.attempts[-1].task_id if run and run.attempts else None
        chosen = state.opened or next(iter(live), latest) or ""
        shown = {row.task.task_id: row for row in rows}.get(chosen)
        steps = _steps(run, shown) if run and shown else []
        cost = cost_of(run.attempts, run.info) if run else None
        left = any(row.outcome in ("pending", "error") for row in rows)
        left = left or bool(run and pending_reruns(run))
        if rows:
            table = render("course", "tasks", rows, shown, live, notes, state.round)
        else:
            table = render("course", "no_run", visitor.signed_in, self.site.client.url)
        return {
            self.run_button: gr.Button("Resume" if left and idle else "Run", interactive=idle),
            self.stop_button: gr.Button(interactive=job.running),
            self.rerun_button: gr.Button(interactive=idle and bool(rows)),
            self.check_button: gr.Button(interactive=idle),
            self.status: render("course", "status", job, run, rows, cost, live, notes),
            self.tasks: table,
            self.task: render("course", "task", shown, steps, live.get(chosen), notes.get(chosen)),
        }

    def check(self, visitor: Visitor, choice: ModelChoice) -> None:
        work = partial(course_work.check, self._course(visitor, choice))
        with self._states[visitor.folder].lock:
            self.jobs.start(visitor, self.title, work)

    def run(
        self,
        visitor: Visitor,
        workers: int | None,
        choice: ModelChoice,
        rerun: tuple[str, ...] = (),
    ) -> None:
        work = partial(course_work.answer, self._course(visitor, choice), rerun, workers or 1)
        with (state := self._states[visitor.folder]).lock:
            self.jobs.start(visitor, self.title, work)
            state.reset()

    def rerun(self, visitor: Visitor, ticked: Any, workers: int, choice: ModelChoice) -> None:
        if not (ticked and isinstance(ticked, list)):
            raise InputError("Tick the tasks to answer again, in the table below.")
        self.run(visitor, workers, choice, tuple(map(str, ticked)))

    def open_task(self, visitor: Visitor, task_id: Any) -> None:
        self._states[visitor.folder].opened = str(task_id)

    def _course(self, visitor: Visitor, choice: ModelChoice) -> CourseRun:
        """Return the visitor's run. The model is the typed one, the owner's, or the last used."""
        if not (visitor.is_owner or choice.model):
            choice = ModelChoice(model=last_model(visitor.folder)[0] or "")
        return self.site.course_for(visitor, visitor.config_to_run(choice))


def _steps(run: Run, row: Row) -> list[dict[str, Any]]:
    """Return the steps of the task's result or, if it has none, of its last interrupted attempt."""
    own = [each for each in run.attempts if each.task_id == row.task.task_id and not each.outdated]
    result = row.result or (own[-1] if own else None)
    return run.steps(result) if result else []
