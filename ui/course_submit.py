"""The Course tab's second part: review the answers, and send them."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import gradio as gr

from eval.course.student.submission import last_scored, verdict
from eval.store.stored_run import Run
from tools import GaiaError, InputError
from ui.course_state import CourseState
from ui.jobs import Job
from ui.markup import render
from ui.site import Visitor
from ui.tab import Tab, Updates, panel


class SubmitSection:
    def __init__(self, tab: Tab, states: Mapping[Path, CourseState]) -> None:
        self._tab, self._site, self._states = tab, tab.site, states
        panel(html=render("parts", "heading", "Submit"))
        with gr.Row():
            self._username = gr.Textbox(
                label="User name",
                info="It appears on the leaderboard.",
                interactive=not self._site.space,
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
                visible=not self._site.client.official,
            )
        self._review = panel("review")
        with gr.Row(elem_classes="toolbar"):
            self._review_button = gr.Button("Review", interactive=False)
            self._submit_button = gr.Button("Submit", variant="primary", interactive=False)
        notice, self._score = tab.notice_panel("submit-notice"), panel("score")
        who, busy = [self._username, self._agent_code], "Comparing with the service's questions"
        tab.on(self._review_button.click, self.review, who, notice=notice, busy=busy)
        tab.on(self._submit_button.click, self.submit, [*who, key], notice=notice, busy="Sending")
        tab.on_load(self._fill_in)
        self.shown = [*who, self._review, self._review_button, self._submit_button, self._score]

    def view(self, visitor: Visitor, job: Job, run: Run | None) -> Updates:
        review, client = self._states[visitor.folder].review if run else None, self._site.client
        answered = bool(run and any(each.status == "answered" for each in run.results.values()))
        scored = last_scored(visitor.folder)
        score = render("submit", "score", *scored, verdict(scored[1], client)) if scored else ""
        return {
            self._review_button: gr.Button(interactive=answered and not job.running),
            self._submit_button: gr.Button(interactive=review is not None and not job.running),
            self._review: render("submit", "review", review, client.url),
            self._score: score,
        }

    def review(self, visitor: Visitor, username: str | None, agent_code: str | None) -> None:
        """Prepare the submission. On a Space, use the signed-in name and ignore `username`."""
        state, course = self._states[visitor.folder], self._site.course_for(visitor, visitor.config)
        state.review = None
        state.review = course.review(visitor.name or username, agent_code or "")
        self._tab.jobs.forget(visitor, self._tab.title)  # Clear the last job's error.

    def submit(
        self, visitor: Visitor, username: str | None, agent_code: str | None, key: str | None
    ) -> None:
        """Send the reviewed submission. The review is used up, so a second click sends nothing."""
        with (state := self._states[visitor.folder]).lock:
            review, state.review = state.review, None
            if review is None:
                raise InputError("Review the submission first.")
            reviewed = review.submission
            name = (visitor.name or username or "").strip() or reviewed.username
            if (name, (agent_code or "").strip()) != (reviewed.username, reviewed.agent_code):
                raise InputError("The name or the link has changed. Review it again.")
            self._site.course_for(visitor, visitor.config, key or "").submit(reviewed)

    def _fill_in(self, visitor: Visitor) -> Updates:
        space = self._site.space
        name, link = visitor.name, space and f"https://huggingface.co/spaces/{space}/tree/main"
        with suppress(GaiaError):
            review, scored = self._states[visitor.folder].review, last_scored(visitor.folder)
            if last := review.submission if review else scored and scored[0]:
                name, link = name or last.username, last.agent_code
        return {self._username: name or gr.skip(), self._agent_code: link or gr.skip()}
