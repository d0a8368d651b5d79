"""Course: run, look at the answers, submit."""

import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from agent import AgentConfig
from eval.budget import cost_of
from eval.course.protocol import Reply, Submission
from eval.course.run import CourseRun, default_folder, model_of
from eval.course.submission import last_scored, verdict
from eval.rows import rows_of
from eval.run_folder import is_run, read_run
from tools import GaiaError, InputError
from ui import course_work, run_zip
from ui.jobs import Job
from ui.markup import render
from ui.site import Visitor
from ui.tab import Tab, Updates, panel

# Runs in the browser, and hands the listener the ids of the ticked rows.
_TICKED = """(model) =>
    [model, [...document.querySelectorAll("#tasks :checked")].map((box) => box.value)]"""


@dataclass
class Desk:
    """What a visitor has open, which a reload finds again."""

    opened: str | None = None
    reviewed: Submission | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class CourseTab(Tab):
    title = "Course"

    def build(self) -> list[Any]:
        self._desks: defaultdict[Path, Desk] = defaultdict(Desk)
        return [*self._build_run(), *self._build_submit(), *self._build_keep()]

    def _build_run(self) -> list[Any]:
        with gr.Row(elem_classes="toolbar"):
            self.check_button = gr.Button("Check the set-up")
            self.run_button = gr.Button("Run", variant="primary")
            self.stop_button = gr.Button("Stop", interactive=False)
            self.rerun_button = gr.Button("Rerun the ticked tasks", interactive=False)
        self.status = panel("course-status")
        with gr.Row():
            with gr.Column(scale=3):
                self.tasks = self.table("tasks", self.open_task)
            with gr.Column(scale=2):
                self.task = panel("task")
        ticked = gr.JSON(visible=False)
        self.on(self.run_button.click, self.run, [self.model])
        self.on(self.stop_button.click, self.stop)
        self.on(self.rerun_button.click, self.rerun, [self.model, ticked], js=_TICKED)
        self.on(self.check_button.click, self.check, [self.model])
        buttons = [self.run_button, self.stop_button, self.rerun_button, self.check_button]
        return [*buttons, self.status, self.tasks, self.task]

    def _build_submit(self) -> list[Any]:
        panel(html=render("parts", "heading", "Submit"))
        with gr.Row():
            self.username = gr.Textbox(
                label="User name",
                info="It appears on the leaderboard.",
                interactive=not self.site.space,
            )
            self.agent_code = gr.Textbox(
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
        self.review = panel("review")
        with gr.Row(elem_classes="toolbar"):
            self.review_button = gr.Button("Review", interactive=False)
            self.submit_button = gr.Button("Submit", variant="primary", interactive=False)
        notice, self.score = panel("submit-notice"), panel("score")
        who = [self.username, self.agent_code]
        self.on(self.review_button.click, self.open_review, who, notice=notice)
        self.on(self.submit_button.click, self.submit, [*who, key], notice=notice, busy="Sending")
        self.on_load(self._fill_in)
        return [*who, self.review, self.review_button, self.submit_button, notice, self.score]

    def _build_keep(self) -> list[Any]:
        with gr.Accordion("Keep your run", open=bool(self.site.space)):
            folder = None if self.site.space else default_folder(self.site.client)
            panel(html=render("course", "keep", folder, self.site.client.official))
            with gr.Row(elem_classes="toolbar"):
                download = gr.Button("Download the run")
                upload = gr.UploadButton("Upload a run", file_types=[".zip"], elem_id="upload-run")
                start_over = gr.Button("Start over")
            notice = panel("keep-notice")
            self.zip = gr.File(interactive=False, visible=False, elem_id="run-zip")
        self.on(download.click, self.download, notice=notice)
        self.on(upload.upload, self.replace_run, [upload], notice=notice)
        self.on(start_over.click, self.replace_run, notice=notice)
        return [notice, self.zip]

    def view(self, visitor: Visitor, job: Job) -> Updates:
        desk, folder, url = self._desks[visitor.folder], visitor.folder, self.site.client.url
        try:
            run = read_run(folder) if is_run(folder) else None
            scored = last_scored(folder)
        except GaiaError as error:
            return {self.status: render("parts", "notice", "failed", str(error))}
        rows = rows_of(run) if run else []
        working = job.subject if job.running else None
        latest = run.attempts[-1].task_id if run and run.attempts else None
        shown = {row.task.task_id: row for row in rows}.get(desk.opened or working or latest or "")
        live = shown is not None and shown.task.task_id == working
        steps = run.steps(shown.result) if run and shown and shown.result else []
        cost = cost_of(run.attempts, run.info) if run else None
        idle, answered = not job.running, any(row.outcome == "answered" for row in rows)
        left = any(row.outcome in ("pending", "error") for row in rows)
        return {
            self.run_button: gr.Button("Resume" if left and idle else "Run", interactive=idle),
            self.stop_button: gr.Button(interactive=job.running),
            self.rerun_button: gr.Button(interactive=idle and bool(rows)),
            self.check_button: gr.Button(interactive=idle),
            self.review_button: gr.Button(interactive=idle and answered),
            self.submit_button: gr.Button(interactive=idle and desk.reviewed is not None),
            self.status: render("course", "status", job, run, rows, cost),
            self.tasks: render("course", "tasks", rows, shown, working, visitor.signed_in, url),
            self.task: render("course", "task", shown, job.steps if live else steps, live),
            self.review: render("course", "review", desk.reviewed, rows, url),
            self.score: self._score(*scored) if scored else "",
        }

    def check(self, visitor: Visitor, model: str) -> None:
        work = partial(course_work.check, self._course(visitor, self._config(visitor, model)))
        with self._desks[visitor.folder].lock:
            self.jobs.start(visitor, self.title, work)

    def run(self, visitor: Visitor, model: str, rerun: tuple[str, ...] = ()) -> None:
        course = self._course(visitor, self._config(visitor, model))
        work = partial(course_work.answer, course, rerun)
        with (desk := self._desks[visitor.folder]).lock:
            self.jobs.start(visitor, self.title, work)
            desk.opened = desk.reviewed = None

    def rerun(self, visitor: Visitor, model: str, ticked: Any) -> None:
        if not (ticked and isinstance(ticked, list)):
            raise InputError("Tick the tasks to answer again, in the table below.")
        self.run(visitor, model, tuple(map(str, ticked)))

    def open_task(self, visitor: Visitor, task_id: str) -> None:
        self._desks[visitor.folder].opened = task_id

    def open_review(self, visitor: Visitor, username: str, agent_code: str) -> None:
        desk = self._desks[visitor.folder]
        desk.reviewed = None
        desk.reviewed = self._submission(visitor, username, agent_code)

    def submit(self, visitor: Visitor, username: str, agent_code: str, key: str) -> None:
        """Sends only what was reviewed, and a second click finds nothing to send."""
        with (desk := self._desks[visitor.folder]).lock:
            reviewed, desk.reviewed = desk.reviewed, None
            if reviewed is None:
                raise InputError("Review the submission first.")
            if reviewed != self._submission(visitor, username, agent_code):
                raise InputError("Something has changed since the review. Review it again.")
            self._course(visitor, visitor.config, key).submit(reviewed)

    def download(self, visitor: Visitor) -> Updates:
        with self._desks[visitor.folder].lock:
            return self._offer(run_zip.pack(visitor.folder), "Your run")

    def replace_run(self, visitor: Visitor, file: str | None = None) -> Updates:
        """With the uploaded one, or with none. The run that was here is offered for download."""
        with (desk := self._desks[visitor.folder]).lock:
            if self.job(visitor).running:
                raise InputError("Stop the job first.")
            keep = not self.site.space
            if file:
                run_zip.unpack(Path(file), visitor.folder, keep=keep)
            else:
                run_zip.clear(visitor.folder, keep=keep)
            desk.opened = desk.reviewed = None
            self.jobs.forget(visitor, self.title)
            return self._offer_replaced(visitor)

    def _offer_replaced(self, visitor: Visitor) -> Updates:
        """Also after a reload, since on a Space that zip is all that is left of the run."""
        file = run_zip.replaced(visitor.folder)
        return self._offer(file, "The run that was here before") if file.is_file() else {}

    def _offer(self, file: Path, label: str) -> Updates:
        return {self.zip: gr.File(str(file), label=label, visible=True)}

    def _score(self, submission: Submission, reply: Reply) -> str:
        return render("course", "score", submission, reply, verdict(reply, self.site.client))

    def _course(self, visitor: Visitor, config: AgentConfig, key: str = "") -> CourseRun:
        client = self.site.client_for(visitor, key)
        return CourseRun(visitor.folder, client, config, private_cache=not visitor.is_owner)

    def _submission(self, visitor: Visitor, username: str | None, link: str | None) -> Submission:
        """On a Space the name is the signed-in one, whatever the browser sends."""
        return self._course(visitor, visitor.config).review(visitor.name or username, link or "")

    def _config(self, visitor: Visitor, model: str | None) -> AgentConfig:
        """The typed model beats the owner's setting, and a run keeps its own if there is none."""
        configured = visitor.is_owner and visitor.config.model
        return visitor.config_to_run(model or (None if configured else model_of(visitor.folder)))

    def _fill_in(self, visitor: Visitor) -> Updates:
        space = self.site.space
        name, link = visitor.name, space and f"https://huggingface.co/spaces/{space}/tree/main"
        with suppress(GaiaError):
            if scored := last_scored(visitor.folder):
                name, link = name or scored[0].username, scored[0].agent_code
        boxes = {self.username: name or gr.skip(), self.agent_code: link or gr.skip()}
        return boxes | self._offer_replaced(visitor)
