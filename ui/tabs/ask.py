"""The Ask tab: answer one question, and show the steps as they happen."""

from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from agent import AgentConfig, Answer
from agent.core.errors import check_cancelled
from eval.course.student.watcher import PREPARING
from eval.run.solver import make_agent
from tools import InputError
from tools.base.waiting import within
from ui.jobs import Job, Progress
from ui.markup import render
from ui.model_choice import ModelChoice
from ui.site import Visitor
from ui.tabs.base import Tab, Updates, panel

MAX_QUESTION_CHARS = 20_000


class AskTab(Tab):
    title = "Ask"

    def build(self) -> list[Any]:
        with gr.Row():
            with gr.Column(scale=2):
                question = gr.Textbox(
                    label="Question", placeholder="Something with one short answer", lines=4
                )
                file = gr.File(label="Attachment (optional)", height=170, elem_id="attachment")
                with gr.Row():
                    self.ask_button = gr.Button("Ask", variant="primary", elem_id="ask")
                    self.stop_button = gr.Button("Stop", interactive=False)
            with gr.Column(scale=3):
                self.status = panel("ask-status")
                self.steps = panel("ask-steps")
        for trigger in (self.ask_button.click, question.submit):
            self.on(trigger, self.ask, [question, file], with_model=True)
        self.on(self.stop_button.click, self.stop)
        return [self.ask_button, self.stop_button, self.status, self.steps]

    def view(self, visitor: Visitor, job: Job) -> Updates:
        return {
            self.ask_button: gr.Button(interactive=not job.running),
            self.stop_button: gr.Button(interactive=job.running),
            self.status: render("ask", "status", job),
            self.steps: render("ask", "steps", job.live.get("", Progress()), job),
        }

    def ask(
        self, visitor: Visitor, question: str | None, file: str | None, choice: ModelChoice
    ) -> None:
        if not (question and question.strip()):
            raise InputError("Type a question first.")
        if len(question) > MAX_QUESTION_CHARS:
            raise InputError(f"The question is over {MAX_QUESTION_CHARS:,} characters. Attach it.")
        path = Path(file) if file else None
        subject, job = {"question": question, "file": path}, self.job(visitor)
        if job.running and job.subject == subject:  # The button or Enter was pressed twice.
            return
        work = partial(_answer, visitor.config_to_run(choice), question, path)
        self.jobs.start(visitor, self.title, work, subject)


def _answer(config: AgentConfig, question: str, file: Path | None, job: Job) -> None:
    progress = job.live[""] = Progress()

    def work() -> Answer:
        job.note = PREPARING
        agent = make_agent(config)
        job.note = f"Working with {agent.model.model_id}"
        return agent.answer(
            question,
            file=file,
            cancel=job.cancel,
            on_step=progress.add_step,
            on_code=progress.begin_code,
            on_wait=progress.begin_wait,
        )

    # Use another thread, so that Stop need not wait for a download or a tool that ignores `cancel`.
    job.result = within(None, work, partial(check_cancelled, job.cancel))
