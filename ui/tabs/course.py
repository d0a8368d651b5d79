"""The Course tab: answer the questions, review and submit the answers, and keep the run."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from agent import Step
from eval.base.prices import cost_of
from eval.course.protocol import Submission
from eval.course.student import run_zip
from eval.course.student.client import NotCountedError, ServiceError
from eval.course.student.reruns import notes_on, pending_reruns
from eval.course.student.review import Review
from eval.course.student.run import CourseRun, default_folder, last_model
from eval.course.student.submission import MAYBE_COUNTED, last_scored, last_uncertain, verdict
from eval.course.student.watcher import Watcher
from eval.run.setup_checks import Finding
from eval.scorers.rows import TaskRow, rows_of
from eval.store.result import Result
from eval.store.run_folder import is_run, read_run
from eval.store.stored_run import Run
from tools import GaiaError, InputError
from ui import javascript
from ui.jobs import Job, Progress
from ui.markup import render
from ui.model_choice import ModelChoice
from ui.site import Visitor
from ui.tabs.base import Tab, Updates, panel

WORKERS = (1, 2, 4, 8)
WORKERS_ON_A_SPACE = (1, 2)


@dataclass
class CourseState:
    """What a visitor has open or under way. It survives a page reload."""

    opened: str | None = None
    review: Review | None = None
    sending: bool = False
    refusal: str = ""
    """Why the last submission was not counted."""
    round: int = 0
    """Goes up when tasks start or the run is replaced, which clears the ticks in the table."""
    lock: threading.Lock = field(default_factory=threading.Lock)

    def reset(self) -> None:
        self.opened = self.review = None
        self.refusal = ""
        self.round += 1


class CourseTab(Tab):
    title = "Course"

    def build(self) -> list[Any]:
        self._states: defaultdict[Path, CourseState] = defaultdict(CourseState)
        return [*self._build_run(), *self._build_submit(), *self._build_keep()]

    def view(self, visitor: Visitor, job: Job) -> Updates:
        try:
            run = read_run(visitor.folder) if is_run(visitor.folder) else None
            return self._view_run(visitor, job, run) | self._view_submit(visitor, job, run)
        except GaiaError as error:
            return {self.status: render("parts", "notice", "failed", str(error))}

    def is_busy(self, visitor: Visitor, job: Job) -> bool:
        return job.running or self._states[visitor.folder].sending

    # Answering the questions

    def _build_run(self) -> list[Any]:
        choices = WORKERS_ON_A_SPACE if self.site.space else WORKERS
        with gr.Row(elem_classes="toolbar"):
            self.check_button = gr.Button("Check the set-up")
            self.run_button = gr.Button("Run", variant="primary")
            self.stop_button = gr.Button("Stop", interactive=False)
            self.rerun_button = gr.Button("Rerun the ticked tasks", interactive=False)
            workers = gr.Dropdown(
                choices, label="Tasks at a time", filterable=False, elem_id="workers"
            )
        workers.change(None, workers, js=javascript.remember("workers"))
        self.page.load(None, outputs=workers, js=javascript.recall("workers", "1"))
        self.status = panel("course-status")
        with gr.Row():
            with gr.Column(scale=3):
                self.tasks = self.table("tasks", self.open_task)
            with gr.Column(scale=2):
                self.task = panel("task")
        ticked, ids = gr.JSON(visible=False), javascript.ticked_rows("tasks")
        self.on(self.run_button.click, self.run, [workers], with_model=True)
        self.on(self.stop_button.click, self.stop)
        self.on(self.rerun_button.click, self.rerun, [ticked, workers], with_model=True, first=ids)
        self.on(self.check_button.click, self.check, with_model=True)
        buttons = [self.run_button, self.stop_button, self.rerun_button, self.check_button]
        return [*buttons, self.status, self.tasks, self.task]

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
        work = partial(_check, self._course(visitor, choice))
        with self._states[visitor.folder].lock:
            self.jobs.start(visitor, self.title, work)

    def run(
        self,
        visitor: Visitor,
        workers: int | None,
        choice: ModelChoice,
        rerun: tuple[str, ...] = (),
    ) -> None:
        course, state = self._course(visitor, choice), self._states[visitor.folder]
        # If the service or the model fails before a task starts, the ticks and the review stay.
        work = partial(_answer, course, rerun, workers or 1, state.reset)
        with state.lock:
            self.jobs.start(visitor, self.title, work)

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

    # Reviewing and submitting

    def _build_submit(self) -> list[Any]:
        panel(html=render("parts", "heading", "Submit"))
        with gr.Row():
            self._username = gr.Textbox(
                label="User name",
                info="It appears on the leaderboard.",
                interactive=not self.site.space,
            )
            self._agent_code = gr.Textbox(
                label="Agent code",
                info="A public link to your code: your Space, or a repository on GitHub.",
                placeholder="https://huggingface.co/spaces/YOU/NAME/tree/main",
                max_lines=1,
                scale=2,
                min_width=300,
            )
            key = gr.Textbox(
                label="Key",
                info="If your instructor gave you one.",
                type="password",
                visible=not self.site.client.official,
            )
        self._review = panel("review")
        with gr.Row(elem_classes="toolbar"):
            self._review_button = gr.Button("Review", interactive=False)
            self._submit_button = gr.Button("Submit", variant="primary", interactive=False)
        notice = self._submit_notice = self.notice_panel("submit-notice")
        self._score = panel("score")
        who, busy = [self._username, self._agent_code], "Comparing with the service's questions"
        self.on(self._review_button.click, self.review, who, notice=notice, busy=busy)
        self.on(self._submit_button.click, self.submit, [*who, key], notice=notice, busy="Sending")
        self.on_load(self._fill_in)
        return [*who, self._review, self._review_button, self._submit_button, self._score]

    def _view_submit(self, visitor: Visitor, job: Job, run: Run | None) -> Updates:
        state, client = self._states[visitor.folder], self.site.client
        review, idle = state.review if run else None, not self.is_busy(visitor, job)
        answered = bool(run and any(result.status == "answered" for result in run.attempts))
        scored, uncertain = last_scored(visitor.folder), last_uncertain(visitor.folder)
        doubt = uncertain and f"{uncertain.error}\n{MAYBE_COUNTED}"
        updates: Updates = {
            self._review_button: gr.Button(interactive=answered and idle),
            self._submit_button: gr.Button(interactive=review is not None and idle),
            self._review: render("submit", "review", review, client.url),
            self._score: render(
                "submit", "outcome", doubt, scored, scored and verdict(scored[1], client)
            ),
        }
        if state.sending:
            updates[self._submit_notice] = render("parts", "notice", "busy", "Sending")
        elif state.refusal:
            updates[self._submit_notice] = render("parts", "notice", "failed", state.refusal)
        return updates

    def review(self, visitor: Visitor, username: str | None, agent_code: str | None) -> None:
        """Prepare the submission. On a Space, use the signed-in name and ignore `username`."""
        course = self.site.course_for(visitor, visitor.config)
        with (state := self._states[visitor.folder]).lock:
            state.review, state.refusal = None, ""
            state.review = course.review(visitor.name or username, agent_code or "")
        self.jobs.forget(visitor, self.title)  # Clear the last job's error.

    def submit(
        self, visitor: Visitor, username: str | None, agent_code: str | None, key: str | None
    ) -> None:
        """Send the reviewed submission. The outcome is kept in the state, for after a reload."""
        course = self.site.course_for(visitor, visitor.config, key or "")
        with (state := self._states[visitor.folder]).lock:
            if state.review is None:
                raise InputError("Review the submission first.")
            reviewed = state.review.submission
            name = (visitor.name or username or "").strip() or reviewed.username
            if (name, (agent_code or "").strip()) != (reviewed.username, reviewed.agent_code):
                raise InputError("The name or the link has changed. Review it again.")
            state.sending, state.refusal = True, ""
            try:
                _send(course, reviewed, state)
            finally:
                state.sending = False

    def _fill_in(self, visitor: Visitor) -> Updates:
        space = self.site.space
        name, link = visitor.name, space and f"https://huggingface.co/spaces/{space}/tree/main"
        with suppress(GaiaError):
            review, scored = self._states[visitor.folder].review, last_scored(visitor.folder)
            if last := review.submission if review else scored and scored[0]:
                name, link = name or last.username, last.agent_code
        return {self._username: name or gr.skip(), self._agent_code: link or gr.skip()}

    # Keeping the run

    def _build_keep(self) -> list[Any]:
        site = self.site
        with gr.Accordion("Keep your run", open=bool(site.space)):
            folder = None if site.space else default_folder(site.client)
            text = render("course", "keep", folder, site.client.official, run_zip.KEPT_ON_A_SPACE)
            panel(html=text)
            with gr.Row(elem_classes="toolbar"):
                download = gr.Button("Download the run")
                upload = gr.UploadButton("Upload a run", file_types=[".zip"], elem_id="upload-run")
                start_over = gr.Button("Start over")
            notice = self._keep_notice = self.notice_panel("keep-notice")
            self._earlier = gr.File(
                label="Your earlier runs, the newest first",
                file_count="multiple",
                interactive=False,
                visible=False,
                elem_id="run-zip",
            )
        # Each click makes a new zip. JavaScript then downloads it and clears this hidden box.
        self._zip = gr.File(visible=False)
        save = {"inputs": self._zip, "outputs": self._zip, "js": javascript.DOWNLOAD}
        self.on(download.click, self.download, notice=notice, then=save)
        self.on(upload.upload, self.replace_run, [upload], notice=notice)
        self.on(start_over.click, self.replace_run, notice=notice)
        self.on_load(self._offer_earlier)
        return [self._earlier, self._zip]

    def download(self, visitor: Visitor) -> Updates:
        with self._states[visitor.folder].lock:
            return {self._zip: str(run_zip.pack(visitor.folder))}

    def replace_run(self, visitor: Visitor, file: str | None = None) -> Updates:
        """Replace the run with an uploaded one, or clear it. Offer the old run for download."""
        with (state := self._states[visitor.folder]).lock:
            if self.job(visitor).running:
                raise InputError("Stop the job first.")
            keep = not self.site.space
            if file:
                run_zip.unpack(Path(file), visitor.folder, keep=keep)
            else:
                run_zip.clear(visitor.folder, keep=keep)
            state.reset()
            self.jobs.forget(visitor, self.title)
            updates = self._offer_earlier(visitor)
            origin = read_run(visitor.folder).info.get("service") if file else None
            if origin and origin != self.site.client.url:
                warning = render("course", "other_service", origin, self.site.client.url)
                updates[self._keep_notice] = warning
            return updates

    def _offer_earlier(self, visitor: Visitor) -> Updates:
        """List the earlier runs' zips, also after a reload. A Space keeps no other copy."""
        files = [str(file) for file in run_zip.earlier(visitor.folder)]
        return {self._earlier: gr.File(files or None, visible=bool(files))}


def _steps(run: Run, row: TaskRow) -> list[dict[str, Any]]:
    """Return the steps of the task's result or, if it has none, of its last interrupted attempt."""
    own = [
        result
        for result in run.attempts
        if result.task_id == row.task.task_id and not result.outdated
    ]
    result = row.result or (own[-1] if own else None)
    return run.steps(result) if result else []


def _send(course: CourseRun, reviewed: Submission, state: CourseState) -> None:
    """Use up the review, so that a second click sends nothing, unless the service refuses it."""
    review, state.review = state.review, None
    try:
        course.submit(reviewed)
    except NotCountedError as error:
        state.review, state.refusal = review, str(error)
        with suppress(GaiaError):  # The deadline or the attempts may have changed.
            state.review = course.review(reviewed.username, reviewed.agent_code)
    except GaiaError as error:
        # A submission that may have been counted is shown from the run's record of it.
        if not (isinstance(error, ServiceError) and last_uncertain(course.folder)):
            state.refusal = str(error)


def _check(course: CourseRun, job: Job) -> None:
    replace(course, cancel=job.cancel).check(_JobWatcher(job))


def _answer(
    course: CourseRun, rerun: Collection[str], workers: int, on_start: Callable[[], None], job: Job
) -> None:
    """Answer the questions. On a pause, set `job.subject` to the number of attempts so far."""
    course = replace(course, cancel=job.cancel)
    if paused := course.answer(_JobWatcher(job, on_start), rerun=rerun, workers=workers):
        job.subject = len(read_run(course.folder).attempts)
        raise GaiaError(f"Paused, with the answers so far kept. {paused}")


class _JobWatcher(Watcher):
    """Copies a run's progress into the job, and collects the set-up findings in `job.result`."""

    def __init__(self, job: Job, on_start: Callable[[], None] = lambda: None) -> None:
        self._job, self._on_start = job, on_start
        job.result = []

    def on_status(self, text: str) -> None:
        self._job.note = text

    def on_finding(self, name: str, finding: Finding) -> None:
        self._job.result.append((name, finding))

    def on_start(self, run: Run) -> None:
        self._on_start()
        self._job.note = f"Answering with {run.info.get('model')}"

    def on_task(self, task_id: str) -> None:
        self._job.live[task_id] = Progress()

    def on_step(self, task_id: str, step: Step) -> None:
        self._job.live[task_id].add_step(step)

    def on_wait(self, task_id: str, reason: str, seconds: float) -> None:
        self._job.live[task_id].begin_wait(reason, seconds)

    def on_result(self, result: Result) -> None:
        self._job.live.pop(result.task_id, None)
