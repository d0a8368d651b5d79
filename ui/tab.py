"""What the tabs share. The server holds all state, and every event ends by drawing it anew."""

import json
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

import gradio as gr

from tools import GaiaError, InputError
from ui.jobs import Job, Jobs
from ui.markup import render
from ui.site import Site, Visitor

Updates = dict[Any, Any]
POLL_SECONDS = 1
_ON_ROW_CLICK = """
element.addEventListener("click", (event) => {
    const row = event.target.closest("[data-row]");
    if (row && !event.target.closest("label")) {
        element.dataset.clicked = row.dataset.row;
        trigger("select");
    }
});
"""


class Tab:
    """A subclass lays out its components in `build`, and says what they show in `view`."""

    title: str

    def __init__(self, page: gr.Blocks, site: Site, jobs: Jobs, model: gr.Textbox) -> None:
        self.page, self.site, self.jobs, self.model = page, site, jobs, model
        self._events: list[tuple[Any, Callable[..., Updates], dict[str, Any]]] = []
        with gr.Tab(self.title, render_children=True):
            self._timer = gr.Timer(POLL_SECONDS, active=False)
            self.notice = panel()
            outputs = [self._timer, self.notice, *self.build()]
        self._listen(gr.on, self._draw, triggers=[page.load, self._timer.tick])
        for trigger, handler, options in self._events:
            trigger(fn=handler, outputs=outputs, **options)

    def build(self) -> list[Any]:
        """Returns the components that `view` and the actions update."""
        raise NotImplementedError

    def view(self, visitor: Visitor, job: Job) -> Updates:
        raise NotImplementedError

    def on(
        self,
        trigger: Any,
        action: Callable[..., Updates | None],
        inputs: Sequence[Any] = (),
        *,
        notice: gr.HTML | None = None,
        busy: str | None = None,
        js: str | None = None,
    ) -> None:
        """Call `action(visitor, *inputs)`. `notice` says `busy` meanwhile, and then any error."""
        place = notice or self.notice
        if busy:
            html = render("parts", "notice", "busy", busy)
            trigger(fn=None, js=f"() => {json.dumps(html)}", outputs=place)

        def act(visitor: Visitor, *values: Any) -> Updates:
            try:
                if not visitor.signed_in:
                    raise InputError("Sign in with Hugging Face first.")
                updates = {place: ""} | (action(visitor, *values) or {})
            except GaiaError as error:
                updates = {place: render("parts", "notice", "failed", str(error))}
            return self._draw(visitor) | updates

        self._listen(trigger, act, inputs=list(inputs), js=js)

    def table(self, name: str, open_row: Callable[[Visitor, str], None]) -> gr.HTML:
        """A panel in which a click on a row calls `open_row` with the row's `data-row`."""
        table = panel(name, script=_ON_ROW_CLICK)
        clicked = f'() => document.querySelector("#{name} [data-clicked]").dataset.clicked'
        self.on(table.select, open_row, [gr.Textbox(visible=False)], js=clicked)
        return table

    def on_load(self, fill: Callable[[Visitor], Updates]) -> None:
        """Fill in boxes once, where `view` would overwrite what is being typed."""
        self._listen(self.page.load, fill)

    def job(self, visitor: Visitor) -> Job:
        return self.jobs.latest(visitor, self.title)

    def stop(self, visitor: Visitor) -> None:
        if (job := self.job(visitor)).running:
            job.cancel.set()

    def _draw(self, visitor: Visitor) -> Updates:
        job = copy(self.job(visitor))  # If it ends while this draws, one more tick follows.
        return {self._timer: gr.Timer(active=job.running)} | self.view(visitor, job)

    def _listen(self, trigger: Any, respond: Callable[..., Updates], **options: Any) -> None:
        # Gradio fills the first two arguments from the session cookie, going by their types.
        def handle(
            profile: gr.OAuthProfile | None, token: gr.OAuthToken | None, *values: Any
        ) -> Updates:
            return respond(self.site.visitor(profile, token), *values)

        quiet = {"show_progress": "hidden", "api_visibility": "private", "concurrency_limit": None}
        self._events.append((trigger, handle, options | quiet))


def panel(name: str | None = None, *, html: str = "", script: str | None = None) -> gr.HTML:
    """A place for `render`'s output, which takes no room while it is empty."""
    return gr.HTML(
        html, elem_id=name, elem_classes="view", js_on_load=script, apply_default_css=False
    )
